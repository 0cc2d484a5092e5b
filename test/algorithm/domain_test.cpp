// Reductions over extents and index ranges, and the operations that go with them.
#include "algorithm/samples.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

namespace test {
namespace {

using hash = std::uint64_t;

/// A sum of these changes if an index is missed, repeated or wrong.
struct hash_of_index {
  template <int N>
  HC_FN hash operator()(const hc::index<N>& at) const {
    hash mixed = 1;
    for (int d = 0; d < N; ++d) {
      mixed = (mixed + static_cast<hash>(at[d])) * 0x9E37'79B9'7F4A'7C15U;
      mixed ^= mixed >> 29U;
    }
    return mixed;
  }
};

template <int N>
void expect_each_index_once(const hc::index<N>& lower, hc::extent<N> size) {
  hash expected = 7;
  for (std::size_t flat = 0; flat < size.size(); ++flat) {
    hc::index<N> at = lower;
    std::size_t rest = flat;
    for (int d = N - 1; d >= 0; rest /= size[d--]) at[d] += static_cast<int>(rest % size[d]);
    expected += hash_of_index()(at);
  }
  const hc::index_range<N> range(lower, lower + hc::index<N>(&size[0]));
  EXPECT_EQ(hc::transform_reduce(hc::par, range, hash{7}, std::plus<>(), hash_of_index()).get(), expected)
      << "first size " << size[0] << ", last size " << size[N - 1];
}

TEST(domain_reduction, takes_each_index_once) {
  using size = hc::extent<3>;
  for (const size each : {size(0, 4, 4), size(4, 4, 0), size(1, 1, 1), size(2, 3, 2), size(17, 19, 23),
                          size(3, 2, 5001), size(70, 131, 1), size(2, 4099, 3), size(4100, 1, 1),
                          size(999, 2, 3), size(1, 1, 257), size(83, 79, 97)}) {
    expect_each_index_once(hc::index<3>(-2, 1, 5), each);
  }
  expect_each_index_once(hc::index<3>(INT_MAX - 9, INT_MIN, INT_MAX - 300), size(9, 9, 300));
  expect_each_index_once(hc::index<3>(INT_MIN, INT_MAX - 300, INT_MAX - 2), size(9, 300, 2));
  expect_each_index_once(hc::index<1>(-5), hc::extent<1>(9000));
  expect_each_index_once(hc::index<4>(1, 2, 3, 4), hc::extent<4>(5, 40, 7, 3));
}

HC_TEST(domain_reduction, reads_and_writes_views) {
  std::vector<int> cells(std::size_t{40} * 70, 1);
  const hc::array_view<int, 2> grid(40, 70, cells);
  const hc::array_view<long> total(1);
  hc::transform_reduce_into(hc::par, grid.extent, total.begin(), 5L, std::plus<>(),
                            [=] HC_FN(int row, int column) { return grid(row, column) += row; });
  EXPECT_EQ(total[0], 5 + 70 * (40 * 41 / 2));
  EXPECT_EQ(grid(39, 69), 40);
  const auto first_column = [=] HC_FN(int row) { return grid(row, 0); };
  EXPECT_EQ(hc::transform_reduce(hc::par, 30, 0, hc::maximum<>(), first_column).get(), 30);
  EXPECT_ERROR(hc::invalid_compute_domain,
               hc::transform_reduce(hc::par, -3, 0, hc::maximum<>(), first_column), "-3");
}

HC_TEST(domain_reduction, several_in_one_pass) {
  const auto terms = [] HC_FN(int row, int column) { return std::tuple(0.5 * column, row - column, 1); };
  const std::tuple operations(std::plus<>{}, hc::minimum<>{}, std::plus<>{});
  for (const int columns : {1, 200}) {
    EXPECT_EQ(
        hc::transform_reduce(hc::par, hc::extent<2>(50, columns), std::tuple(1.0, 9, 0L), operations, terms)
            .get(),
        std::tuple(1 + 12.5 * columns * (columns - 1), 1 - columns, 50L * columns));
  }

  using bounds = std::array<int, 2>;
  const std::vector<int> numbers = {4, -7, 12, 0};
  const hc::array_view<bounds> found(1);
  hc::transform_reduce_into(hc::par, ALL(numbers), found.begin(), bounds{INT_MAX, INT_MIN},
                            std::tuple(hc::minimum<>(), hc::maximum<>()),
                            [] HC_FN(int number) { return bounds{number, number}; });
  EXPECT_EQ(found[0], (bounds{-7, 12}));
}

HC_TEST(domain_reduction, extremes_take_the_first_place_and_pass_over_nans) {
  using place = hc::index<2>;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  for (const int columns : {3, 300}) {
    std::vector<double> cells(std::size_t{100} * columns, 1.0);
    const hc::array_view<double, 2> grid(100, columns, cells);
    grid(0, 0) = grid(99, columns - 1) = nan;
    grid(20, 2) = grid(21, 0) = grid(98, 1) = -4;
    grid(50, 1) = grid(50, 2) = grid(70, 0) = 6;
    const hc::located none(nan, place());
    const auto [least, most] = hc::transform_reduce(hc::par, grid.extent, std::tuple(none, none),
                                                    std::tuple(hc::minimum<>(), hc::maximum<>()),
                                                    [=] HC_FN(place at) {
                                                      const hc::located here(grid[at], at);
                                                      return std::tuple(here, here);
                                                    })
                                   .get();
    EXPECT_TRUE(least == hc::located(-4.0, place(20, 2)));
    EXPECT_TRUE(most == hc::located(6.0, place(50, 1)));
  }
}

TEST(reducers, choose_as_documented) {
  static_assert(hc::minimum<>()(2, 1.5) == 1.5 && hc::maximum<int>()(2, 3) == 3);
  const float nan = std::nanf("");
  EXPECT_EQ(hc::minimum<>()(nan, 1.0F), 1);
  EXPECT_EQ(hc::minimum<>()(1.0F, nan), 1);
  EXPECT_EQ(hc::maximum<>()(nan, 1.0F), 1);
  EXPECT_EQ(hc::maximum<>()(1.0F, nan), 1);
  EXPECT_EQ(hc::maximum<>()(hc::located(nan, 5), hc::located(nan, 2)).place, 2);
  EXPECT_EQ(hc::maximum<>()(hc::located(nan, 2), hc::located(nan, 5)).place, 2);
}

}  // namespace
}  // namespace test
