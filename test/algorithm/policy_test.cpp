// Where and when algorithms run, the kinds of range that they take, and their errors.
#include "algorithm/samples.hpp"
#include "support/gate.hpp"
#include "support/size.hpp"

#include <cstdint>
#include <cstdio>
#include <deque>
#include <list>
#include <map>
#include <set>

namespace test {
namespace {

struct is_even {
  HC_FN bool operator()(int value) const { return value % 2 == 0; }
};

TEST(policy, keeps_the_queues_order_and_never_blocks) {
  const hc::accelerator_view queue = new_queue();
  std::vector<int> numbers(5000);
  const gate gate;
  gate.block(queue);
  const hc::completion_future filled = hc::iota(hc::par.on(queue), ALL(numbers), 1);
  const hc::future<int> sum = hc::reduce(hc::par.on(queue), ALL(numbers));
  const hc::completion_future sorted =
      hc::sort(hc::par.on(new_queue()).after(filled).after(sum), ALL(numbers), std::greater<>());
  const hc::future<int> doubled = sum.then([](int value) { return 2 * value; });
  EXPECT_FALSE(filled.is_ready() || sum.is_ready() || sorted.is_ready());
  gate.open();
  EXPECT_EQ(doubled.get(), 5000 * 5001);
  sorted.get();
  EXPECT_EQ(numbers.front(), 5000);
  EXPECT_GE(sorted.get_begin_tick(), sum.get_end_tick());
}

TEST(policy, holds_a_call_back_behind_host_work_and_skips_it_after_a_failure) {
  std::vector<int> numbers(10, 1);
  host_gate opens;
  host_gate fails;
  const hc::future<int> sum = hc::reduce(hc::par.after(opens.future()), ALL(numbers));
  const hc::future<int> skipped = hc::reduce(hc::par.after(opens.future(), fails.future()), ALL(numbers));
  hc::iota(hc::par, ALL(numbers), 0).get();
  opens.open();
  EXPECT_EQ(sum.get(), 45);
  fails.fail("no input");
  EXPECT_ERROR(std::logic_error, skipped.get(), "no input");
}

HC_TEST(algorithm_ranges, of_views_and_arrays_stay_coherent_and_on_the_device) {
  const hc::accelerator device;
  std::vector<int> source(60);
  const hc::array_view<int, 2> grid(6, 10, source);
  hc::array<int> evens(30);
  const hc::array_view<std::int64_t> kept(1);
  const hc::array_view<int> totals(3);
  const auto downloaded = device.transfers().bytes_to_host;

  hc::iota(hc::par, ALL(grid), 0);
  const auto end =
      hc::copy_if_into(hc::par.on(new_queue()), ALL(grid), evens.begin(), kept.begin(), is_even());
  hc::reduce_into(hc::par, ALL(std::as_const(evens)), totals.begin());
  hc::count_if_into(hc::par, grid[1].begin(), grid[1].end(), totals.begin() + 1, is_even());
  hc::transform_reduce_into(hc::par, grid.begin(), grid.begin() + 4, evens.begin(), totals.begin() + 2, 100);
  hc::for_each_n(hc::par, hc::counting_iterator(0), 3, [=] HC_FN(int i) {
    totals[i] += static_cast<int>(kept[0]);
  }).get();
  EXPECT_TRUE(end.get() == evens.end());
  EXPECT_EQ(device.transfers().bytes_to_host, downloaded);

  EXPECT_EQ(std::vector(ALL(totals)), (std::vector{870 + 30, 5 + 30, 128 + 30}));
  grid(0, 3) = 1000;
  EXPECT_EQ(*hc::max_element(hc::par, ALL(grid)).get(), 1000);
  static_assert(std::random_access_iterator<hc::view_iterator<const int>>);
}

struct count_call {
  int* calls;
  HC_FN int operator()(int i) const { return ++calls[i]; }
};

TEST(algorithms, let_the_function_of_a_reduction_write) {
  for (const int size : {1, 31, 33, 2049, 70'001}) {
    const buffer<int> calls(size);
    const count_call count = {calls.get()};
    const hc::array_view<int> sum(1);
    const hc::counting_iterator first(0);
    hc::transform_reduce_into(hc::par, first, first + size, sum.begin(), 0, std::plus<>(), count);
    EXPECT_EQ(hc::transform_reduce(hc::par, first, first + size, 0, std::plus<>(), count).get(), 2 * size);
    EXPECT_EQ(sum[0], size);
    EXPECT_EQ(calls.count_of(2), static_cast<std::size_t>(size));
  }
}

struct extend_chain {
  int* from;
  int* to;
  HC_FN int operator()(int i) const { return to[i] = from[i] + 1; }
};

TEST(policy, seq_lets_the_calls_of_a_reduction_depend_on_one_another) {
  std::vector<int> chain(1001);
  const hc::counting_iterator first(0);
  const extend_chain step = {chain.data(), chain.data() + 1};
  EXPECT_EQ(hc::transform_reduce(hc::seq, first, first + 1000, 0, std::plus<>(), step).get(), 500'500);
}

TEST(algorithm_ranges, of_pointers_are_used_in_place) {
  const hc::accelerator device;
  int* const numbers = hc::allocate<int>(3000, hc::memory::device);
  const auto copies = device.transfers().copies;
  hc::iota(hc::par.on(device), numbers, numbers + 3000, 1);
  hc::sort(hc::par.on(device), numbers, numbers + 3000, std::greater<>());
  const hc::future<int> sum = hc::reduce(hc::par.on(device), numbers, numbers + 2);
  hc::deallocate(numbers);
  EXPECT_EQ(sum.get(), 5999);
  EXPECT_EQ(device.transfers().copies, copies);
}

HC_TEST(algorithm_ranges, may_be_any_container_or_computed) {
  const std::list<int> in = {5, 2, 8, 3, 4};
  std::deque<int> out(3);
  EXPECT_TRUE(hc::copy_if(hc::par, ALL(in), out.rbegin(), is_even()).get() == out.rend());
  EXPECT_EQ(out, (std::deque{4, 8, 2}));
  hc::sort(hc::par, ALL(out), std::greater<>()).get();
  EXPECT_EQ(out, (std::deque{8, 4, 2}));

  std::map<int, int> table = {{1, 10}, {2, 20}};
  hc::for_each(hc::par, ALL(table), [] HC_FN(std::pair<const int, int> & entry) {
    entry.second += entry.first;
  }).get();
  EXPECT_EQ(table[2], 22);

  const hc::array_view<int> view(3);
  hc::iota(hc::par, ALL(view), 0);
  hc::copy(hc::par, std::reverse_iterator(view.end()), std::reverse_iterator(view.begin()), out.begin())
      .get();
  EXPECT_EQ(out, (std::deque{2, 1, 0}));

  const int factor = 3;
  const auto times = [=] HC_FN(int value) { return factor * value; };
  EXPECT_EQ(
      hc::reduce(hc::par, hc::transform_iterator(in.begin(), times), hc::transform_iterator(in.end(), times))
          .get(),
      66);
  const hc::transform_iterator multiples(hc::counting_iterator(-2), times);
  EXPECT_EQ(hc::find(hc::par, multiples, multiples + 100, 30).get() - multiples, 12);
}

TEST(algorithm_ranges, that_are_bad_are_named) {
  using error = hc::runtime_exception;
  std::vector<int> numbers = {4, 6, 8, 9};
  const hc::array_view<int> two(2);
  const hc::array_view<int> other(2);
  const hc::array_view<int, 2> grid(3, 3);
  EXPECT_ERROR(error, hc::sort(hc::par, numbers.end(), numbers.begin(), std::greater<>()),
               "sort: a range is reversed", "-4");
  EXPECT_ERROR(error, hc::rotate(hc::par, numbers.begin() + 1, numbers.begin(), numbers.end()),
               "rotate: a range is reversed");
  EXPECT_ERROR(error, hc::iota(hc::par, two.begin(), other.end(), 0), "iota", "different views");
  EXPECT_ERROR(error, hc::copy(hc::par, ALL(numbers), two.begin()),
               "copy: an output view is too short: it has 2", "4 are needed");
  EXPECT_ERROR(error, hc::iota(hc::par, two.begin(), two.end() + 1, 0), "too short");
  EXPECT_ERROR(error, hc::iota(hc::par, grid.begin(), grid.section(0, 0, 2, 2).end(), 0), "different views");
  EXPECT_ERROR(error, hc::iota(hc::par.on(hc::accelerator_view()), ALL(two), 0), "empty");
  EXPECT_ERROR(hc::unsupported_feature, hc::iota(hc::par.on(queue_on("host")), ALL(two), 0), "iota on host");
  EXPECT_ERROR(error, hc::histogram(hc::par, ALL(numbers), ALL(two), 1, 1), "histogram", "from 1 up to 1");

  const hc::array_view<int> three(3);
  hc::iota(hc::par, ALL(three), 0);
  EXPECT_ERROR(error, hc::copy_if(hc::par, ALL(numbers), three.section(0, 2).begin(), is_even()).get(),
               "copy_if", "it has 2", "3 are needed");
  EXPECT_EQ(three.section(2, 1)[0], 2);

  std::vector<int> out(2);
  for (const int bad : {4, -1}) {
    std::vector<int> indices = {1, bad};
    EXPECT_ERROR(error, hc::gather(hc::par, ALL(indices), ALL(numbers), out.begin()).get(),
                 "gather: index " + std::to_string(bad), "4");
    EXPECT_ERROR(error, hc::scatter(hc::par, ALL(out), indices.begin(), ALL(numbers)).get(),
                 "scatter: index");
    indices[1] = bad + 1;
    EXPECT_ERROR(
        error, hc::segmented_reduce(hc::par, ALL(numbers), ALL(indices), out.begin(), std::int64_t{0}).get(),
        "offset at position 1");
  }
}

std::string bits_of_sums(const char* threads) {
  return in_new_process({{"HC_THREADS", threads}}, [] {
    std::mt19937 random(3);
    std::vector<float> terms(70'001);
    for (float& each : terms) each = std::uniform_real_distribution(-1.F, 1.F)(random);
    const hc::execution_policy policy = hc::par.deterministic();
    std::set<std::pair<float, std::size_t>> results;
    const int repeats = sized(20, 3);
    for (int repeat = 0; repeat < repeats; ++repeat) {
      std::vector<float> sums(terms.size());
      hc::inclusive_scan(policy, ALL(terms), sums.begin());
      const float total = hc::reduce(policy, ALL(terms)).get();
      EXPECT_NEAR(sums.back(), total, 0.01);
      results.emplace(total, std::hash<std::string_view>()(
                                 {reinterpret_cast<char*>(sums.data()), sums.size() * sizeof(float)}));
    }
    EXPECT_EQ(results.size(), 1U);
    std::fprintf(stderr, "%a %zu", results.begin()->first, results.begin()->second);
  });
}

TEST(policy, deterministic_gives_the_same_bits_for_any_threads) {
  const std::string alone = bits_of_sums("1");
  EXPECT_EQ(bits_of_sums("2"), alone);
  EXPECT_EQ(bits_of_sums("5"), alone);
}

TEST(policy, shows_each_call_in_the_profile_by_name) {
  const std::string table = in_new_process({{"HC_PROFILE", "1"}}, [] {
    std::vector<int> numbers(10);
    hc::iota(hc::par, ALL(numbers), 0);
    hc::sort(hc::par, ALL(numbers), std::greater<>()).get();
  });
  EXPECT_TRUE(mentions(table, {"iota", "sort"}));
}

TEST(huge_grid, of_an_algorithm_has_a_64_bit_length) {
  const hc::counting_iterator<std::int64_t> first(0);
  const std::int64_t half = sized(std::int64_t{1} << 31, 1 << 16);
  const std::int64_t count = 2 * half + 5;
  EXPECT_EQ(hc::reduce(hc::par, first, first + count, std::uint64_t{0}).get(),
            static_cast<std::uint64_t>(half) * count + std::uint64_t{2} * count);
}

}  // namespace
}  // namespace test
