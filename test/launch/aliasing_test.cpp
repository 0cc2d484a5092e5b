// A kernel with many views has a second loop on `cpu`, which assumes that they do not overlap. Each kernel
// here breaks that assumption in its own way, and reads back what it wrote by another route.
#include "support/test.hpp"

#include <numeric>

namespace test {
namespace {

constexpr int length = 1000;
using numbers = hc::array_view<int>;

/// It makes a kernel large enough for the second loop.
struct ballast {
  hc::array_view<const int, 3> views[4];
};

struct write_then_read {
  ballast unused;
  numbers written;
  numbers alias;
  numbers result;

  HC_FN void operator()(int i) const {
    const int before = alias[i];
    written[i] = i + 1;
    result[i] = before + alias[i];
  }
};

static_assert(hc::detail::gains_from_unaliased_entry<hc::detail::counted_body<write_then_read>> ==
              hc::detail::exchanges_pointers);

/// The kernel's result is i + 1 if `alias` is `written`, and 0 if it is other zeros.
int sum_after(const auto& kernel) {
  hc::parallel_for_each(queue_on("cpu"), length, kernel).get();
  return std::accumulate(kernel.result.data(), kernel.result.data() + length, 0);
}

constexpr int sum_if_aliased = length * (length + 1) / 2;

TEST(aliasing, separate_views_each_get_their_own_elements) {
  std::vector<int> zeros(std::size_t{2} * length);
  const numbers both(2 * length, zeros);
  const write_then_read kernel = {{}, both.section(0, length), both.section(length, length), numbers(length)};
  EXPECT_EQ(sum_after(kernel), 0);
  EXPECT_EQ(both[length - 1], length);
  EXPECT_EQ(both[2 * length - 1], 0);
}

TEST(aliasing, two_views_of_one_storage_alias) {
  std::vector<int> zeros(length);
  const numbers cells(length, zeros);
  EXPECT_EQ(sum_after(write_then_read{{}, cells, cells, numbers(length)}), sum_if_aliased);
}

TEST(aliasing, two_storages_over_the_same_memory_alias) {
  std::vector<int> zeros(length);
  EXPECT_EQ(sum_after(write_then_read{{}, numbers(length, zeros), numbers(length, zeros), numbers(length)}),
            sum_if_aliased);
}

struct write_then_read_pointer {
  ballast unused;
  numbers written;
  numbers result;
  const int* direct;
  const int* const* indirect;

  HC_FN void operator()(int i) const {
    const int* const alias = direct != nullptr ? direct : *indirect;
    const int before = alias[i];
    written[i] = i + 1;
    result[i] = before + alias[i];
  }
};

TEST(aliasing, a_captured_pointer_to_the_source_aliases) {
  std::vector<int> zeros(length);
  EXPECT_EQ(
      sum_after(write_then_read_pointer{{}, numbers(length, zeros), numbers(length), zeros.data(), nullptr}),
      sum_if_aliased);
}

TEST(aliasing, an_accelerator_pointer_aliases_wherever_the_kernel_finds_it) {
  std::vector<int> zeros(length);
  const numbers cells(length, zeros);
  const int* const pointer = cells.accelerator_pointer();
  EXPECT_EQ(sum_after(write_then_read_pointer{{}, cells, numbers(length), nullptr, &pointer}),
            sum_if_aliased);
}

/// Its copy constructor passes a view by value, and makes one member from another.
struct copied_twice {
  ballast unused;
  numbers written;
  numbers alias;
  numbers result;

  copied_twice(numbers cells, numbers sums) noexcept : written(cells), alias(written), result(sums) {}
  copied_twice(const copied_twice& other) noexcept : copied_twice(other.written, other.result) {}

  HC_FN void operator()(int i) const {
    const int before = alias[i];
    written[i] = i + 1;
    result[i] = before + alias[i];
  }
};

TEST(aliasing, a_view_that_a_copy_constructor_duplicates_aliases) {
  std::vector<int> zeros(length);
  EXPECT_EQ(sum_after(copied_twice(numbers(length, zeros), numbers(length))), sum_if_aliased);
}

struct write_each {
  static constexpr int count = hc::detail::most_exchanged_pointers + 2;
  numbers views[count];

  HC_FN void operator()(int i) const {
    for (int each = 0; each < count; ++each) views[each][i] = each;
  }
};

TEST(aliasing, each_of_many_written_views_keeps_its_own_pointer) {
  write_each kernel;
  for (numbers& each : kernel.views) each = numbers(length);
  hc::parallel_for_each(queue_on("cpu"), length, kernel).get();
  for (int each = 0; each < write_each::count; ++each) EXPECT_EQ(kernel.views[each][length - 1], each);
}

}  // namespace
}  // namespace test
