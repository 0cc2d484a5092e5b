// The sort that stands in for Highway's, which most builds would otherwise never run.
#include "radix_sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <random>
#include <vector>

namespace hc::detail {
namespace {

/// The masks leave all bits to vary, or a few low ones, high ones, both, or none.
template <class Key, class Word>
void expect_as_std_sort(key_kind kind) {
  std::mt19937_64 random(1);
  for (const std::size_t count : {0, 1, 24, 25, 3000, 140'000}) {
    for (const std::uint64_t mask :
         {~0ULL, 0x1FULL, 0xF000'0000'F000'F000ULL, 0x8000'0000'8000'80FFULL, 0ULL}) {
      std::vector<Key> keys(count);
      for (Key& key : keys) key = std::bit_cast<Key>(static_cast<Word>(random() & mask));
      std::erase_if(keys, [](Key key) { return key != key; });  // NOLINT(misc-redundant-expression)
      std::vector<Key> expected = keys;
      std::sort(expected.begin(), expected.end());
      const bool is_descending = random() % 2 == 0;
      if (is_descending) std::ranges::reverse(expected);
      for (const bool flips : {false, false, true}) {
        if (flips) std::ranges::reverse(keys);
        ASSERT_TRUE(radix_sort(keys.data(), keys.size(), kind, sizeof(Key), is_descending));
        ASSERT_TRUE(keys == expected) << count << " keys of " << sizeof(Key) << " bytes, mask " << mask;
      }
    }
  }
}

TEST(radix_sort, orders_each_kind_of_key) {
  expect_as_std_sort<std::int16_t, std::uint16_t>(key_kind::signed_integer);
  expect_as_std_sort<std::uint32_t, std::uint32_t>(key_kind::unsigned_integer);
  expect_as_std_sort<float, std::uint32_t>(key_kind::floating_point);
  expect_as_std_sort<std::int64_t, std::uint64_t>(key_kind::signed_integer);
  expect_as_std_sort<double, std::uint64_t>(key_kind::floating_point);
}

}  // namespace
}  // namespace hc::detail
