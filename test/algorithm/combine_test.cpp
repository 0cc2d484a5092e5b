// The algorithms that search and sum, against the standard's.
#include "algorithm/samples.hpp"

#include <cstdint>
#include <map>

namespace test {
namespace {

TEST(algorithms, search) {
  for_samples([](sample& given) {
    const records in = given.make();
    const int place = given.below(given.size);
    const record one = in.empty() ? record{} : in[place];
    const key_below rare = {1 - given.spread};
    const records pattern(in.begin() + place, in.begin() + std::min(place + given.below(4), given.size));
    EXPECT_AS_STD(find, ALL(in), one);
    EXPECT_AS_STD(find, ALL(in), record{0, -1});
    EXPECT_AS_STD(search, ALL(in), ALL(pattern), same_key());
    EXPECT_AS_STD(search, ALL(pattern), ALL(in), same_key());
    EXPECT_AS_STD(find_end, ALL(in), ALL(pattern), same_key());
    EXPECT_AS_STD(find_first_of, ALL(in), ALL(pattern), same_key());
    EXPECT_AS_STD(adjacent_find, ALL(in), same_key());
    for (const int times : {0, 1, 3}) EXPECT_AS_STD(search_n, ALL(in), times, one, same_key());
    for (const key_below test : {rare, key_below{given.spread}, key_below{1000}, key_below{-1000}}) {
      EXPECT_AS_STD(find_if, ALL(in), test);
      EXPECT_AS_STD(find_if_not, ALL(in), test);
      EXPECT_AS_STD(all_of, ALL(in), test);
      EXPECT_AS_STD(any_of, ALL(in), test);
      EXPECT_AS_STD(none_of, ALL(in), test);
      EXPECT_AS_STD(is_partitioned, ALL(in), test);
    }
  });
}

TEST(algorithms, compare) {
  for_samples([](sample& given) {
    records sorted = given.make();
    std::sort(ALL(sorted));
    const records& a = sorted;
    records changed = a;
    if (!a.empty()) changed[given.below(given.size)].key = given.key();
    for (const records& b : {a, changed}) {
      EXPECT_AS_STD(is_sorted, ALL(b));
      EXPECT_AS_STD(is_sorted_until, ALL(b));
      EXPECT_AS_STD(mismatch, ALL(a), b.begin());
      EXPECT_AS_STD(equal, ALL(a), b.begin(), std::equal_to<>());
      for (const auto end : {b.end(), b.begin() + given.size / 2}) {
        EXPECT_AS_STD(mismatch, ALL(a), b.begin(), end);
        EXPECT_AS_STD(equal, ALL(a), b.begin(), end);
        EXPECT_AS_STD(lexicographical_compare, ALL(a), b.begin(), end);
        EXPECT_AS_STD(lexicographical_compare, b.begin(), end, ALL(a));
      }
    }
  });
}

struct add_records {
  HC_FN record operator()(const record& a, const record& b) const { return {a.key + b.key, a.tag ^ b.tag}; }
};

TEST(algorithms, reduce) {
  for_samples([](sample& given) {
    const records in = given.make();
    const std::vector<float> numbers = given.numbers<float>();
    const record one = in.empty() ? record{} : in[given.below(given.size)];
    EXPECT_AS_STD(reduce, ALL(numbers));
    EXPECT_AS_STD(reduce, ALL(in), record{5, 6}, add_records());
    EXPECT_AS_STD(transform_reduce, ALL(in), std::int64_t{1} << 40, std::plus<>(), key_of());
    EXPECT_AS_STD(transform_reduce, ALL(numbers), numbers.begin(), 0.5);
    EXPECT_AS_STD(count, ALL(in), one);
    EXPECT_AS_STD(count_if, ALL(in), key_below{0});
    EXPECT_AS_STD(min_element, ALL(in));
    EXPECT_AS_STD(max_element, ALL(in));
    EXPECT_AS_STD(minmax_element, ALL(in));
  });
}

/// Maps x to key * x + tag. Composition is associative and not commutative.
struct compose_maps {
  HC_FN record operator()(const record& a, const record& b) const {
    const auto factor = static_cast<unsigned>(b.key) | 1U;
    return {static_cast<int>((static_cast<unsigned>(a.key) | 1U) * factor),
            static_cast<int>(static_cast<unsigned>(a.tag) * factor + static_cast<unsigned>(b.tag))};
  }
};

TEST(algorithms, scan_integers) {
  for_samples([](sample& given) {
    const std::vector<int> in = given.numbers<int>();
    const std::vector<unsigned> wrapping(ALL(in));
    EXPECT_WRITES_AS_STD(in, inclusive_scan, ALL(in), data.begin());
    EXPECT_WRITES_AS_STD(in, exclusive_scan, ALL(data), data.begin(), -7);
    EXPECT_WRITES_AS_STD(wrapping, inclusive_scan, ALL(data), data.begin(), std::plus<>(), 0xFFFF'FFF0U);
    EXPECT_WRITES_AS_STD(wrapping, exclusive_scan, ALL(wrapping), data.begin(), 3U);
  });
}

TEST(algorithms, scan) {
  for_samples([](sample& given) {
    const records in = given.make();
    const std::vector<int> keys = given.numbers<int>();
    const record start = {3, 4};
    EXPECT_WRITES_AS_STD(in, inclusive_scan, ALL(data), data.begin(), compose_maps());
    EXPECT_WRITES_AS_STD(in, inclusive_scan, ALL(data), data.begin(), compose_maps(), start);
    EXPECT_WRITES_AS_STD(in, exclusive_scan, ALL(data), data.begin(), start, compose_maps());
    EXPECT_WRITES_AS_STD(std::vector<float>(in.size()), inclusive_scan, ALL(keys), data.begin());
#ifndef _LIBCPP_VERSION  // Its own algorithm does not compile if the function changes the type.
    EXPECT_WRITES_AS_STD(keys, transform_inclusive_scan, ALL(in), data.begin(), std::plus<>(), key_of());
#endif
    EXPECT_WRITES_AS_STD(std::vector<std::int64_t>(in.size()), transform_exclusive_scan, ALL(in),
                         data.begin(), std::int64_t{1} << 40, std::plus<>(), key_of());

    records ours = in;
    records theirs = in;
    hc::inclusive_scan(hc::par.deterministic(), ALL(ours), ours.begin(), compose_maps());
    hc::exclusive_scan(hc::par.deterministic(), ALL(ours), ours.begin(), start, compose_maps()).get();
    std::inclusive_scan(ALL(theirs), theirs.begin(), compose_maps());
    std::exclusive_scan(ALL(theirs), theirs.begin(), start, compose_maps());
    EXPECT_EQ(ours, theirs);
  });
}

/// A record stands for the positions from its key up to its tag.
struct join_or_complain {
  int* complaints;

  HC_FN record operator()(const record& a, const record& b) const {
    if (a.tag != b.key || a.key >= a.tag || b.key >= b.tag) hc::atomic_fetch_inc(complaints);
    return {a.key, b.tag};
  }
};

TEST(algorithms, give_a_scans_operation_only_inputs_and_their_sums) {
  const buffer<int> complaints;
  for (const hc::execution_policy& policy : {hc::par, hc::par.deterministic()}) {
    records spans;
    for (int i = 1; i <= 1537; ++i) spans.push_back({i, i + 1});
    hc::inclusive_scan(policy, ALL(spans), spans.begin(), join_or_complain{complaints.get()}).get();
    EXPECT_EQ(spans.back(), (record{1, 1538}));
  }
  EXPECT_EQ(complaints[0], 0);
}

TEST(algorithms, reduce_runs_segments_and_bins) {
  for_samples([](sample& given) {
    const records values = given.make();
    std::vector<int> keys = given.numbers<int>();
    if (given.spread > 2) std::ranges::sort(keys);
    std::vector<int> run_keys;
    std::vector<int> offsets = {0};
    records sums;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        run_keys.push_back(keys[i]);
        sums.push_back(values[i]);
        offsets.push_back(given.below(given.size + 1));
      } else {
        sums.back() = compose_maps()(sums.back(), values[i]);
      }
    }
    std::vector<int> keys_out(run_keys.size());
    records sums_out(sums.size());
    const auto ends = hc::reduce_by_key(hc::par, ALL(keys), values.begin(), keys_out.begin(),
                                        sums_out.begin(), std::equal_to<>(), compose_maps());
    EXPECT_TRUE(ends.get() == std::pair(keys_out.end(), sums_out.end()));
    EXPECT_EQ(keys_out, run_keys);
    EXPECT_EQ(sums_out, sums);

    std::ranges::sort(offsets);
    std::vector<std::int64_t> totals(offsets.size() - 1);
    EXPECT_TRUE(
        hc::segmented_reduce(hc::par, ALL(keys), ALL(offsets), totals.begin(), std::int64_t{7}).get() ==
        totals.end());
    for (std::size_t s = 0; s < totals.size(); ++s) {
      ASSERT_EQ(totals[s], std::accumulate(keys.begin() + offsets[s], keys.begin() + offsets[s + 1], 7)) << s;
    }

    std::vector<int> by_value(given.spread == 2 ? 2 : 5000, -1);
    std::vector<int> halves(2, -1);
    hc::histogram(hc::par, ALL(keys), ALL(by_value));
    hc::histogram(hc::par, ALL(keys), ALL(halves), -2, 2).get();
    std::map<int, int> counts;
    for (const int key : keys) ++counts[key];
    for (int bin = 0; bin < given.spread; ++bin) ASSERT_EQ(by_value[bin], counts[bin]) << bin;
    EXPECT_EQ(halves, (std::vector{counts[-2] + counts[-1], counts[0] + counts[1]}));
  });
}

}  // namespace
}  // namespace test
