// The Parallelism TS, compared with the standard's algorithms.
#include "support/test.hpp"

#include <coordinate>
#include <experimental/algorithm>
#include <experimental/exception_list>
#include <experimental/execution_policy>
#include <experimental/numeric>

#include <atomic>
#include <climits>
#include <forward_list>
#include <list>
#include <random>
#include <sstream>
#include <stdexcept>

namespace ts = std::experimental::parallel;
using ts::par;
using ts::par_vec;
using ts::seq;

namespace {

using numbers = std::vector<int>;

/// More than hc leaves on one thread.
constexpr int length = 5000;

numbers random_numbers(unsigned seed) {
  std::minstd_rand engine(seed);
  numbers made(length);
  for (int& each : made) each = static_cast<int>(engine() % 100);
  return made;
}

/// The ranges of one call. `a` to `a_end` and `b` to `b_end` are inputs, and `out` has room for both.
struct ranges {
  numbers memory;
  int* a = memory.data();
  int* a_end = a + length;
  int* b = a_end;
  int* b_end = b + length;
  int* out = b_end;

  explicit ranges(bool is_sorted) : memory(std::size_t{4} * length) {
    std::ranges::copy(random_numbers(1), a);
    std::ranges::copy(random_numbers(2), b);
    if (!is_sorted) return;
    std::sort(a, a_end);
    std::sort(b, b_end);
  }

  /// Makes the results of two calls comparable.
  static std::int64_t plain(std::int64_t value) { return value; }
  std::int64_t plain(const int* position) const { return position - a; }
  std::int64_t plain(std::pair<int*, int*> two) const {
    return plain(two.first) * 4 * length + plain(two.second);
  }
};

void expect_same(const char* call, bool is_sorted, std::int64_t (*actual)(ranges&),
                 std::int64_t (*expected)(ranges&)) {
  ranges ours(is_sorted);
  ranges theirs(is_sorted);
  EXPECT_EQ(actual(ours), expected(theirs)) << call;
  EXPECT_TRUE(ours.memory == theirs.memory) << call;
}

// Both expressions give the same result, and leave the same elements in the ranges `r`.
#define EXPECT_SAME(is_sorted, actual, expected)                     \
  expect_same(                                                       \
      #actual, is_sorted, [](ranges& r) { return r.plain(actual); }, \
      [](ranges& r) { return r.plain(expected); })
#define EXPECT_STANDARD(name, ...) EXPECT_SAME(false, ts::name(par, __VA_ARGS__), std::name(__VA_ARGS__))
#define EXPECT_STANDARD_IF_SORTED(name, ...) \
  EXPECT_SAME(true, ts::name(par, __VA_ARGS__), std::name(__VA_ARGS__))
#define EXPECT_STANDARD_EFFECT(name, ...) \
  EXPECT_SAME(false, (ts::name(par, __VA_ARGS__), 0), (std::name(__VA_ARGS__), 0))

// Old functions take mutable references where they change nothing.
const auto is_odd = [](int& value) [[hc]] { return value % 2 != 0; };
const auto square = [](int& value) [[hc]] [[cpu]] { return value * value; };
const auto negate_in_place = [](int& value) { value = -value; };
const auto seven = [] { return 7; };

TEST(parallel_ts, changes_and_copies_as_the_standard_does) {
  EXPECT_STANDARD_EFFECT(for_each, r.a, r.a_end, negate_in_place);
  EXPECT_STANDARD(for_each_n, r.a, 3000, negate_in_place);
  EXPECT_STANDARD(for_each_n, r.a, -1, negate_in_place);
  EXPECT_STANDARD(copy, r.a, r.a_end, r.out);
  EXPECT_STANDARD(copy_n, r.a, 3000, r.out);
  EXPECT_STANDARD(move, r.a + 1, r.a_end, r.a);
  EXPECT_STANDARD_EFFECT(fill, r.a, r.a_end, 7);
  EXPECT_STANDARD(fill_n, r.a, 3000, 7);
  EXPECT_STANDARD_EFFECT(generate, r.a, r.a_end, seven);
  EXPECT_STANDARD(generate_n, r.a, 3000, seven);
  EXPECT_STANDARD(transform, r.a, r.a_end, r.out, square);
  EXPECT_STANDARD(transform, r.a, r.a_end, r.b, r.a, std::minus<>());
  EXPECT_STANDARD_EFFECT(replace, r.a, r.a_end, 7, -1);
  EXPECT_STANDARD_EFFECT(replace_if, r.a, r.a_end, is_odd, -1);
  EXPECT_STANDARD(replace_copy, r.a, r.a_end, r.out, 7, -1);
  EXPECT_STANDARD(replace_copy_if, r.a, r.a_end, r.out, is_odd, -1);
  EXPECT_STANDARD_EFFECT(reverse, r.a, r.a_end);
  EXPECT_STANDARD(reverse_copy, r.a, r.a_end, r.out);
  EXPECT_STANDARD(rotate, r.a, r.a + 99, r.a_end);
  EXPECT_STANDARD(rotate_copy, r.a, r.a + 99, r.a_end, r.out);
  EXPECT_STANDARD(swap_ranges, r.a, r.a_end, r.b);
  EXPECT_STANDARD(uninitialized_copy, r.a, r.a_end, r.out);
  EXPECT_STANDARD(uninitialized_copy_n, r.a, 3000, r.out);
  EXPECT_STANDARD_EFFECT(uninitialized_fill, r.a, r.a_end, 7);
  EXPECT_STANDARD(uninitialized_fill_n, r.a, 3000, 7);
}

TEST(parallel_ts, searches_as_the_standard_does) {
  EXPECT_STANDARD(adjacent_find, r.a, r.a_end);
  EXPECT_STANDARD(all_of, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(any_of, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(none_of, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(count, r.a, r.a_end, 7);
  EXPECT_STANDARD(count_if, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(equal, r.a, r.a_end, r.a);
  EXPECT_STANDARD(equal, r.a, r.a_end, r.a, r.a_end - 1);
  EXPECT_STANDARD(mismatch, r.a, r.a_end, r.b, std::not_equal_to<>());
  EXPECT_STANDARD(find, r.a, r.a_end, 7);
  EXPECT_STANDARD(find_if, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(find_if_not, r.a, r.a_end, is_odd);
  EXPECT_STANDARD(find_end, r.a, r.a_end, r.a + 50, r.a + 51);
  EXPECT_STANDARD(find_first_of, r.a, r.a_end, r.b, r.b + 2);
  EXPECT_STANDARD(search, r.a, r.a_end, r.a + 50, r.a + 53);
  EXPECT_STANDARD(search_n, r.a, r.a_end, 3, 20, std::less<>());
  EXPECT_STANDARD(is_heap, r.a, r.a_end);
  EXPECT_STANDARD_IF_SORTED(is_heap_until, r.a, r.b_end, std::greater<>());
  EXPECT_STANDARD(is_partitioned, r.a, r.a_end, is_odd);
  EXPECT_STANDARD_IF_SORTED(is_sorted, r.a, r.a_end);
  EXPECT_STANDARD_IF_SORTED(is_sorted_until, r.a, r.b_end);
  EXPECT_STANDARD(lexicographical_compare, r.a, r.a_end, r.b, r.b_end);
  EXPECT_STANDARD(max_element, r.a, r.a_end);
  EXPECT_STANDARD(min_element, r.a, r.a_end);
  EXPECT_STANDARD(minmax_element, r.a, r.a_end);
}

/// Clears the elements that an algorithm leaves unspecified.
int* cleared_from(int* position, int* last) {
  std::fill(position, last, 0);
  return position;
}

TEST(parallel_ts, selects_as_the_standard_does) {
  EXPECT_STANDARD(copy_if, r.a, r.a_end, r.out, is_odd);
  EXPECT_STANDARD(remove_copy, r.a, r.a_end, r.out, 7);
  EXPECT_STANDARD(remove_copy_if, r.a, r.a_end, r.out, is_odd);
  EXPECT_STANDARD(unique_copy, r.a, r.a_end, r.out);
  EXPECT_STANDARD(partition_copy, r.a, r.a_end, r.b, r.out, is_odd);
  EXPECT_STANDARD(stable_partition, r.a, r.a_end, is_odd);
  EXPECT_SAME(false, ts::partition(par, r.a, r.a_end, is_odd), std::stable_partition(r.a, r.a_end, is_odd));
  EXPECT_SAME(false, cleared_from(ts::remove(par, r.a, r.a_end, 7), r.a_end),
              cleared_from(std::remove(r.a, r.a_end, 7), r.a_end));
  EXPECT_SAME(false, cleared_from(ts::remove_if(par, r.a, r.a_end, is_odd), r.a_end),
              cleared_from(std::remove_if(r.a, r.a_end, is_odd), r.a_end));
  EXPECT_SAME(true, cleared_from(ts::unique(par, r.a, r.a_end), r.a_end),
              cleared_from(std::unique(r.a, r.a_end), r.a_end));
}

TEST(parallel_ts, sorts_as_the_standard_does) {
  EXPECT_STANDARD_EFFECT(sort, r.a, r.a_end);
  EXPECT_STANDARD_EFFECT(stable_sort, r.a, r.a_end, std::less<>());
  EXPECT_STANDARD(partial_sort_copy, r.a, r.a_end, r.out, r.out + 99);
  EXPECT_SAME(false, (ts::partial_sort(par, r.a, r.a + 99, r.a_end), cleared_from(r.a + 99, r.a_end)),
              (std::partial_sort(r.a, r.a + 99, r.a_end), cleared_from(r.a + 99, r.a_end)));
  EXPECT_SAME(false,
              (ts::nth_element(par, r.a, r.a + 99, r.a_end), std::sort(r.a, r.a + 99),
               cleared_from(r.a + 100, r.a_end)),
              (std::sort(r.a, r.a_end), cleared_from(r.a + 100, r.a_end)));
  EXPECT_SAME(true, (ts::inplace_merge(par, r.a, r.b, r.b_end), 0),
              (std::inplace_merge(r.a, r.b, r.b_end), 0));
  EXPECT_STANDARD_IF_SORTED(includes, r.a, r.a_end, r.a + 9, r.a + 99);
  EXPECT_STANDARD_IF_SORTED(merge, r.a, r.a_end, r.b, r.b_end, r.out);
  EXPECT_STANDARD_IF_SORTED(set_difference, r.a, r.a_end, r.b, r.b_end, r.out);
  EXPECT_STANDARD_IF_SORTED(set_intersection, r.a, r.a_end, r.b, r.b_end, r.out);
  EXPECT_STANDARD_IF_SORTED(set_symmetric_difference, r.a, r.a_end, r.b, r.b_end, r.out);
  EXPECT_STANDARD_IF_SORTED(set_union, r.a, r.a_end, r.b, r.b_end, r.out);
}

constexpr std::plus<> add;

TEST(parallel_ts, sums_as_the_standard_does) {
  EXPECT_STANDARD(reduce, r.a, r.a_end);
  EXPECT_STANDARD(reduce, r.a, r.a_end, 7);
  EXPECT_STANDARD(inner_product, r.a, r.a_end, r.b, 7);
  EXPECT_STANDARD(inner_product, r.a, r.a_end, r.b, 7, std::minus<>(), add);
  EXPECT_STANDARD(adjacent_difference, r.a, r.a_end, r.a);
  EXPECT_STANDARD(exclusive_scan, r.a, r.a_end, r.a, 7);
  EXPECT_STANDARD(inclusive_scan, r.a, r.a_end, r.out);
  EXPECT_STANDARD(inclusive_scan, r.a, r.a_end, r.out, add, 7);
}

// The TS's algorithm, under `par`, under `seq` and with no policy, against a call of C++17's.
#define EXPECT_REORDERED(expected, name, ...)               \
  EXPECT_SAME(false, ts::name(par, __VA_ARGS__), expected); \
  EXPECT_SAME(false, ts::name(seq, __VA_ARGS__), expected); \
  EXPECT_SAME(false, ts::name(__VA_ARGS__), expected)

TEST(parallel_ts, takes_the_transformation_first) {
  EXPECT_REORDERED(std::transform_reduce(r.a, r.a_end, 7, add, square), transform_reduce, r.a, r.a_end,
                   square, 7, add);
  EXPECT_REORDERED(std::transform_exclusive_scan(r.a, r.a_end, r.out, 7, add, square),
                   transform_exclusive_scan, r.a, r.a_end, r.out, square, 7, add);
  EXPECT_REORDERED(std::transform_inclusive_scan(r.a, r.a_end, r.out, add, square), transform_inclusive_scan,
                   r.a, r.a_end, r.out, square, add);
  EXPECT_REORDERED(std::transform_inclusive_scan(r.a, r.a_end, r.out, add, square, 7),
                   transform_inclusive_scan, r.a, r.a_end, r.out, square, add, 7);
}

TEST(parallel_ts, unqualified_calls_are_not_ambiguous_with_the_standard) {
  using namespace std;
  using namespace std::experimental::parallel;
  numbers values = {3, 1, 2};
  numbers sums(3);
  sort(par, values.begin(), values.end());
  EXPECT_EQ(reduce(values.begin(), values.end()), 6);
  EXPECT_EQ(transform_reduce(values.begin(), values.end(), square, 1, add), 15);
  EXPECT_EQ(transform_reduce(values.begin(), values.end(), 1, add, square), 15);
  transform_exclusive_scan(values.begin(), values.end(), sums.begin(), square, 1, add);
  EXPECT_EQ(sums, (numbers{1, 2, 6}));
  transform_inclusive_scan(values.begin(), values.end(), sums.begin(), square, add);
  EXPECT_EQ(sums, (numbers{1, 5, 14}));
  transform_inclusive_scan(values.begin(), values.end(), sums.begin(), square, add, 1);
  EXPECT_EQ(sums, (numbers{2, 6, 15}));
  for_each_n(values.begin(), 2, negate_in_place);
  EXPECT_EQ(values, (numbers{-1, -2, 3}));
}

TEST(parallel_ts, sums_have_the_type_of_the_initial_value) {
  const std::list<int> large(8, INT_MAX);
  EXPECT_EQ(ts::reduce(par, large.begin(), large.end(), std::int64_t{0}), std::int64_t{8} * INT_MAX);
  const double halves[] = {-0.5, -0.5};
  const int ones[] = {1, 1};
  // Each partial sum is truncated: 4.5 to 4, and then 3.5 to 3.
  EXPECT_EQ(ts::inner_product(par, halves, halves + 2, ones, 5), 3);
}

TEST(parallel_ts, takes_iterators_of_every_category) {
  std::istringstream text("3 1 2 5");
  std::list<int> read;
  ts::copy_if(par, std::istream_iterator<int>(text), std::istream_iterator<int>(), std::back_inserter(read),
              [](int value) { return value < 5; });
  EXPECT_EQ(read, (std::list<int>{3, 1, 2}));
  std::forward_list<int> squares(3);
  EXPECT_EQ(ts::transform(par_vec, read.begin(), read.end(), squares.begin(), square), squares.end());
  EXPECT_EQ(squares, (std::forward_list<int>{9, 1, 4}));
  std::vector<bool> flags(3);
  ts::fill(par, flags.begin(), flags.end() - 1, true);
  EXPECT_EQ(flags, (std::vector<bool>{true, true, false}));
  volatile int shared[2] = {};
  EXPECT_EQ(ts::count(par, shared, shared + 2, 0), 2);
  int plain[] = {1, 3, 2};
  ts::sort(par, std::rbegin(plain), std::rend(plain));
  EXPECT_EQ(ts::find(par, plain, plain + 3, 1), plain + 2);
}

/// As in many old programs, the operator lacks its `const`.
struct [[maybe_unused]] old_key {
  int value;
  // NOLINTNEXTLINE(readability-make-member-function-const)
  bool operator<(const old_key& other) { return value < other.value; }
};

TEST(parallel_ts, takes_elements_and_functions_that_no_gpu_could) {
  std::vector<std::string> words(length, "a");
  ts::fill(par, words.begin() + 1, words.end(), "b");
  EXPECT_EQ(words.front() + words.back(), "ab");
#ifndef _LIBCPP_VERSION  // Its own algorithms refuse an operator that is not const.
  std::vector<old_key> keys = {{2}, {1}, {3}};
  EXPECT_EQ(ts::min_element(par, keys.begin(), keys.end())->value, 1);
#endif
  std::vector<std::function<int()>> callable_values(2);
  ts::fill(seq, callable_values.begin(), callable_values.end(), seven);
  EXPECT_NE(callable_values[1].target<std::remove_const_t<decltype(seven)>>(), nullptr);
  EXPECT_STANDARD(count_if, r.a, r.a_end, +is_odd);
  EXPECT_STANDARD_EFFECT(generate, r.a, r.a_end, [next = 0]() mutable { return next++; });
}

TEST(parallel_ts, functions_get_the_elements_themselves_and_may_nest_calls) {
  numbers values(length);
  int row[] = {1, 2, 3};
  ts::for_each(par, values.begin(), values.end(), [&](int& value) [[hc]] {
    value = static_cast<int>(&value - values.data()) + ts::reduce(par, row, row + 3);
  });
  numbers expected(length);
  std::iota(expected.begin(), expected.end(), 6);
  EXPECT_EQ(values, expected);
}

TEST(parallel_ts, numbers_go_to_the_default_accelerator) {
  const hc::accelerator chosen;
  numbers values = random_numbers(1);
  const std::uint64_t before = chosen.transfers().bytes_to_device;
  ts::sort(par, values.data(), values.data() + length);
  EXPECT_TRUE(std::ranges::is_sorted(values));
  EXPECT_EQ(chosen.transfers().bytes_to_device - before, chosen.name() == "cpu" ? 0 : length * sizeof(int));
}

/// Whether a function runs inside one of hc's kernels under that policy.
bool runs_in_hc(const ts::execution_policy& policy) {
  bool answer = false;
  ts::for_each_n(policy, &answer, 1, [](bool& each) { each = hc::detail::this_thread_views.in_kernel; });
  return answer;
}

TEST(parallel_ts, a_dynamic_policy_acts_as_the_one_that_it_holds) {
  static_assert(ts::is_execution_policy<ts::execution_policy>::value && !ts::is_execution_policy_v<int>);
  ts::execution_policy policy = seq;
  EXPECT_TRUE(policy.type() == typeid(ts::sequential_execution_policy));
  EXPECT_EQ(policy.get<ts::parallel_execution_policy>(), nullptr);
  EXPECT_FALSE(runs_in_hc(policy));
  policy = par;
  EXPECT_NE(policy.get<ts::parallel_execution_policy>(), nullptr);
  EXPECT_TRUE(runs_in_hc(policy));
  EXPECT_TRUE(runs_in_hc(par_vec));
}

/// Each call throws, and adds to the count.
void fail_for_each(const ts::execution_policy& policy, std::atomic<std::size_t>& calls) {
  numbers values(length);
  ts::for_each(policy, values.begin(), values.end(),
               [&](int) { throw std::out_of_range("call " + std::to_string(calls++)); });
}

TEST(parallel_ts, every_exception_reaches_the_caller) {
  for (const ts::execution_policy& policy : {ts::execution_policy(seq), ts::execution_policy(par)}) {
    std::atomic<std::size_t> calls = 0;
    try {
      fail_for_each(policy, calls);
      ADD_FAILURE() << "it did not throw";
    } catch (const ts::exception_list& list) {
      EXPECT_EQ(list.size(), calls);
      EXPECT_TRUE(test::mentions(list.what(), {"call "}));
      for (const std::exception_ptr& each : list)
        EXPECT_THROW(std::rethrow_exception(each), std::out_of_range);
    }
  }
}

TEST(parallel_ts, exceptions_of_two_threads_are_both_kept) {
  test::in_new_process({{"HC_THREADS", "2"}}, [] {
    std::atomic<int> started = 0;
    int two[2] = {};
    const auto fail_together = [&](int) {
      ++started;
      test::eventually([&] { return started == 2; });
      throw std::out_of_range("together");
    };
    EXPECT_ERROR(ts::exception_list, ts::for_each(par, two, two + 2, fail_together), "2 exception");
  });
}

TEST(parallel_ts, an_exception_under_par_vec_ends_the_program) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::atomic<std::size_t> calls = 0;
  EXPECT_DEATH(fail_for_each(par_vec, calls), "call ");
}

TEST(parallel_ts, an_error_of_hc_is_in_no_list) {
  int values[2] = {};
  EXPECT_ERROR(hc::runtime_exception, ts::sort(par, values + 2, values + 0), "sort");
}

#ifdef __GLIBCXX__
TEST(parallel_ts, the_standard_library_keeps_its_part_of_the_headers) {
  EXPECT_EQ(std::experimental::gcd(12, 18), 6);
  const numbers values = {4};
  int chosen = 0;
  std::experimental::sample(values.begin(), values.end(), &chosen, 1, std::minstd_rand());
  EXPECT_EQ(chosen, 4);
}
#endif

TEST(coordinate, offsets_and_bounds_have_arithmetic) {
  constexpr std::offset<2> step = {1, 2};
  static_assert(-step + 3 * step - step / 2 == std::offset<2>{2, 3} && step != std::offset<2>());
  constexpr std::bounds<2> box = std::bounds<2>{2, 3} * 2 - step;
  static_assert(box == std::bounds<2>{3, 4} && box.size() == 12 && (step + box)[1] == 6);
  static_assert(box.contains({2, 3}) && !box.contains({3, 0}) && !box.contains({0, -1}));
  std::offset<1> place = 4;
  EXPECT_EQ(place++[0], 4);
  EXPECT_EQ((--place)[0], 4);
}

TEST(coordinate, bounds_iterate_in_row_major_order) {
  static_assert(std::random_access_iterator<std::bounds_iterator<3>>);
  const std::bounds<3> box = {2, 3, 4};
  std::ptrdiff_t position = 0;
  for (const std::offset<3> at : box) EXPECT_EQ((at[0] * 3 + at[1]) * 4 + at[2], position++);
  EXPECT_EQ(position, 24);
  EXPECT_EQ((box.end() - 1)->operator[](1), 2);
  const std::bounds<2> empty = {3, 0};
  EXPECT_TRUE(empty.begin() == empty.end());
}

TEST(coordinate, algorithms_take_bounds_views_and_arrays) {
  const std::bounds<2> box = {70, 50};
  const hc::array_view<int> view(70 * 50);
  hc::array<int> ones(50, numbers(50, 1).begin());
  const auto end = ts::for_each_n(par, std::begin(box), box.size(), [view, &ones](std::offset<2> at) [[hc]] {
    view[static_cast<int>(at[0] * 50 + at[1])] = static_cast<int>(at[0]) + ones[static_cast<int>(at[1])];
  });
  EXPECT_TRUE(end == std::end(box));
  EXPECT_EQ(ts::reduce(par, view.begin(), view.end()), 50 * 70 * 71 / 2);
}

}  // namespace
