// Scans by key and the segmented sort, against plain loops.
#include "algorithm/samples.hpp"

#include <cmath>
#include <limits>

namespace test {
namespace {

/// It is associative and not commutative: the key is the first operand's, and the tags add up.
struct keep_first_key {
  HC_FN record operator()(const record& a, const record& b) const {
    return {a.key, (a.tag + b.tag) % 1'000'000};
  }
};

TEST(scans_by_key, start_again_with_each_run) {
  for_samples([](sample& given) {
    std::vector<int> keys = given.numbers<int>();
    if (given.spread < 10) std::sort(ALL(keys));
    records values = given.make();
    records inclusive = values;
    std::vector<int> exclusive(keys.size(), 7);
    for (std::size_t i = 1; i < keys.size(); ++i) {
      if (keys[i] != keys[i - 1]) continue;
      inclusive[i] = keep_first_key()(inclusive[i - 1], values[i]);
      exclusive[i] = exclusive[i - 1] + keys[i - 1];
    }
    EXPECT_TRUE(hc::inclusive_scan_by_key(hc::par, ALL(keys), values.begin(), values.begin(),
                                          std::equal_to<>(), keep_first_key())
                    .get() == values.end());
    EXPECT_TRUE(values == inclusive);
    hc::exclusive_scan_by_key(hc::par, ALL(keys), keys.begin(), keys.begin(), 7).get();
    EXPECT_TRUE(keys == exclusive);
  });
}

void expect_sorted_segments(std::vector<float> keys, const std::vector<int>& offsets) {
  std::vector<float> expected = keys;
  for (std::size_t s = 1; s < offsets.size(); ++s) {
    const auto first = expected.begin() + offsets[s - 1];
    const auto nans =
        std::partition(first, expected.begin() + offsets[s], [](float key) { return !std::isnan(key); });
    std::sort(first, nans, std::greater<>());
  }
  hc::segmented_sort(hc::par, ALL(keys), ALL(offsets), std::greater<>()).get();
  EXPECT_TRUE(std::ranges::equal(
      keys, expected, [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
}

TEST(segmented_sort, sorts_each_segment_and_leaves_the_rest) {
  for_samples([](sample& given) {
    std::vector<float> keys = given.numbers<float>();
    for (int nans = given.size / 50; nans > 0; --nans)
      keys[given.below(given.size)] = std::numeric_limits<float>::quiet_NaN();
    std::vector<int> offsets(static_cast<std::size_t>(given.size / given.spread + given.below(4)));
    for (int& offset : offsets) offset = given.below(given.size + 1);
    std::sort(ALL(offsets));
    expect_sorted_segments(keys, offsets);
  });
}

TEST(segmented_sort, takes_segments_of_very_different_lengths) {
  sample given = {std::mt19937(1), 120'000, 400};
  expect_sorted_segments(given.numbers<float>(), {0, 0, 9, 9, 70'000, 70'000, 70'003, 120'000, 120'000});
}

TEST(segmented_sort, names_a_bad_offset) {
  std::vector<float> keys = {3, 1, 2};
  for (const std::vector<int>& offsets : {std::vector{0, 2, 1}, std::vector{0, 2, 4}}) {
    EXPECT_ERROR(hc::runtime_exception,
                 hc::segmented_sort(hc::par, ALL(keys), ALL(offsets), std::greater<>()).get(),
                 "segmented_sort", "position 2", "length 3");
  }
}

}  // namespace
}  // namespace test
