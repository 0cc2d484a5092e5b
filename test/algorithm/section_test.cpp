// Algorithms on views that have gaps or another order, against the same on a plain copy of their elements.
#include "algorithm/samples.hpp"

#include <cstdint>

namespace test {
namespace {

/// A view over seeded numbers, and where its iterators should find each element among them.
struct spaced_view {
  std::vector<int> cells;
  std::vector<int> expected;
  std::vector<std::size_t> places;
  hc::array_view<int, 3, hc::layout::strided> view;

  spaced_view(const hc::extent<3>& size, const std::int64_t (&strides)[3])
      : cells(sample{std::mt19937(1), 30'000, 400}.numbers<int>()),
        expected(cells),
        view({size, strides}, cells) {
    for (int k = 0; k < size[0]; ++k) {
      for (int j = 0; j < size[1]; ++j) {
        for (int i = 0; i < size[2]; ++i) places.push_back(k * strides[0] + j * strides[1] + i * strides[2]);
      }
    }
  }

  /// Applies the change to the expected elements, and compares all cells, those in the gaps too.
  void expect(const char* name, const std::function<void(std::vector<int>&)>& change) {
    std::vector<int> packed;
    packed.reserve(places.size());
    for (const std::size_t place : places) packed.push_back(expected[place]);
    change(packed);
    for (std::size_t i = 0; i < places.size(); ++i) expected[places[i]] = packed[i];
    EXPECT_TRUE(std::equal(ALL(view), ALL(packed))) << name;
    view.synchronize();
    EXPECT_TRUE(cells == expected) << name;
  }
};

struct is_negative {
  HC_FN bool operator()(int number) const { return number < 0; }
};

void check_algorithms(spaced_view given) {
  SCOPED_TRACE(testing::Message() << given.places.size() << " elements");
  const auto first = given.view.begin();
  const auto last = given.view.end();
  const std::ptrdiff_t third = (last - first) / 3;

  const int sum = hc::reduce(hc::par, first + third, last - 1).get();
  given.expect("reduce", [&](auto& all) { EXPECT_EQ(sum, std::reduce(all.begin() + third, all.end() - 1)); });

  // Both outputs have room up to the end, and neither may write more than it gets.
  const std::vector<int> mixed = {5, -1, -2, 6, 7};
  hc::partition_copy(hc::par, ALL(mixed), first, first + 3, is_negative());
  given.expect("partition_copy", [&](auto& all) {
    std::partition_copy(ALL(mixed), all.begin(), all.begin() + 3, is_negative());
  });

  hc::copy(hc::par, first, last - third, first + third);
  given.expect("copy", [&](auto& all) { std::copy_backward(all.begin(), all.end() - third, all.end()); });

  hc::reverse(hc::par, first + 1, last - third);
  given.expect("reverse", [&](auto& all) { std::reverse(all.begin() + 1, all.end() - third); });

  hc::reduce_into(hc::par, first, last, last - 1);
  given.expect("reduce_into", [&](auto& all) { all.back() = std::reduce(ALL(all)); });
}

TEST(algorithms_on_sections, read_and_write_only_the_elements) {
  using size = hc::extent<3>;
  check_algorithms({size(17, 19, 23), {1000, 30, 1}});
  check_algorithms({size(17, 19, 23), {570, 30, 1}});
  check_algorithms({size(17, 19, 23), {1, 17, 400}});
  check_algorithms({size(70, 41, 1), {420, 10, 1}});
  check_algorithms({size(1, 1, 5000), {0, 0, 3}});
  check_algorithms({size(2, 2, 2), {4, 2, 1}});
}

TEST(algorithms_on_sections, copy_by_index_between_layouts) {
  std::vector<int> numbers = {1, 2, 3, 4, 5, 6};
  const hc::array_view<int, 2> rows(2, 3, numbers);
  const hc::array_view<int, 2, hc::layout::column_major> columns(hc::extent<2>(2, 3));
  hc::copy(hc::par, ALL(rows), columns.begin());
  EXPECT_EQ(std::vector(columns.data(), columns.data() + 6), (std::vector{1, 4, 2, 5, 3, 6}));

  const auto right = rows.section(0, 1, 2, 2);
  hc::copy(hc::par, ALL(right), rows.begin() + 1);
  EXPECT_EQ(std::vector(ALL(rows)), (std::vector{1, 2, 3, 5, 6, 6}));
  EXPECT_EQ(hc::reduce(hc::par, right.end(), right.end(), 9).get(), 9);
}

TEST(algorithms_on_sections, keep_the_elements_that_a_failed_gather_skips) {
  std::vector<int> cells(6, 7);
  const std::vector<int> map = {0, 99, 99, 1};
  const std::vector<int> input = {1, 2};
  {
    const auto part = hc::array_view<int, 2>(2, 3, cells).section(0, 0, 2, 2);
    EXPECT_ERROR(hc::runtime_exception,
                 hc::gather(hc::par, map.begin(), map.end(), input.begin(), input.end(), part.begin()).get(),
                 "99");
  }
  EXPECT_EQ(cells[1], 7);
  EXPECT_EQ(cells[3], 7);
}

TEST(algorithms_on_sections, name_what_does_not_fit) {
  const hc::array_view<int, 2> grid(4, 4);
  const auto corner = grid.section(0, 0, 2, 2);
  const std::vector<int> five(5, -1);
  EXPECT_ERROR(hc::runtime_exception, hc::copy(hc::par, ALL(five), corner.begin()), "too short", "4");
  EXPECT_ERROR(hc::runtime_exception,
               hc::partition_copy(hc::par, ALL(five), corner.begin(), corner.end(), is_negative()).get(),
               "too short");
  const hc::array_view<int, 5> cube(3, 3, 3, 3, 3);
  EXPECT_ERROR(hc::runtime_exception, cube.section(hc::extent<5>(2, 2, 2, 2, 2)).begin(), "begin", "rank 5",
               "limit of 4");
  const auto merged = cube.section(hc::extent<5>(2, 3, 2, 2, 2));
  EXPECT_EQ(&merged.begin()[47], &cube(1, 2, 1, 1, 1));
}

}  // namespace
}  // namespace test
