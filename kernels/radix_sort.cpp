// Passes over the highest digits split the keys until a bucket fits a core's cache. Passes from the lowest
// digit up then finish each bucket there.
#include "radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <numeric>
#include <utility>

namespace hc::detail {
namespace {

constexpr int digit_bits = 8;
constexpr std::size_t digit_values = std::size_t{1} << digit_bits;
constexpr int most_cached_passes = 4;
constexpr std::size_t most_cached_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_inserted_keys = 24;
constexpr std::size_t cache_line_bytes = 64;

using digit_counts = std::array<std::size_t, digit_values>;

template <class Word>
std::size_t digit_of(Word key, int shift) {
  return static_cast<std::size_t>(key >> shift) % digit_values;
}

/// `to` may be `from`.
template <class Word>
void insert_all(const Word* from, std::size_t count, Word* to) {
  for (std::size_t next = 0; next < count; ++next) {
    const Word key = from[next];
    std::size_t place = next;
    for (; place > 0 && key < to[place - 1]; --place) to[place] = to[place - 1];
    to[place] = key;
  }
}

/// Orders the keys stably by one digit, and turns the count of each digit into the end of its bucket. Each
/// pointer has room for `count` keys.
template <bool Prefetches, class Word>
void distribute(const Word* from, std::size_t count, Word* to, int shift, digit_counts& counts) {
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), std::size_t{0});
  for (std::size_t i = 0; i < count; ++i) {
    const Word key = from[i];
    const std::size_t place = counts[digit_of(key, shift)]++;
    to[place] = key;
    // The hardware follows far fewer streams than there are buckets.
    if constexpr (Prefetches)
      __builtin_prefetch(to + std::min(place + cache_line_bytes / sizeof(Word), count), 1);
  }
}

/// Sorts by the lowest `Passes` digits. Returns the one of the two buffers that holds the result.
template <int Passes, class Word>
Word* sort_from_lowest_digit(Word* keys, Word* spare, std::size_t count) {
  std::array<digit_counts, Passes> counts = {};
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t key = keys[i];
    for (int pass = 0; pass < Passes; ++pass) ++counts[pass][digit_of(key, pass * digit_bits)];
  }
  for (int pass = 0; pass < Passes; ++pass) {
    if (counts[pass][digit_of(std::uint64_t{keys[0]}, pass * digit_bits)] == count) continue;
    distribute<false>(keys, count, spare, pass * digit_bits, counts[pass]);
    std::swap(keys, spare);
  }
  return keys;
}

/// Sorts `keys` into `home`, which is either `keys` or `spare`.
template <class Word>
// NOLINTNEXTLINE(misc-no-recursion): each level uses up a digit.
void sort_words(Word* keys, Word* spare, std::size_t count, Word* home) {
  if (count <= most_inserted_keys) return insert_all(keys, count, home);
  Word varying = 0;
  for (std::size_t i = 0; i < count; ++i) varying |= keys[i] ^ keys[0];
  const int bits = static_cast<int>(std::bit_width(varying));

  if (bits <= digit_bits ||
      (bits <= most_cached_passes * digit_bits && count * sizeof(Word) <= most_cached_bytes)) {
    constexpr std::array with_passes = {sort_from_lowest_digit<1, Word>, sort_from_lowest_digit<2, Word>,
                                        sort_from_lowest_digit<3, Word>, sort_from_lowest_digit<4, Word>};
    const Word* const sorted = bits == 0 ? keys : with_passes[(bits - 1) / digit_bits](keys, spare, count);
    if (sorted != home) std::copy_n(sorted, count, home);
    return;
  }

  const int shift = bits - digit_bits;
  digit_counts ends = {};
  for (std::size_t i = 0; i < count; ++i) ++ends[digit_of(keys[i], shift)];
  distribute<true>(keys, count, spare, shift, ends);
  // One insertion sort takes a whole stretch of short buckets, since no key leaves its own.
  std::size_t done = 0;
  std::size_t first = 0;
  for (const std::size_t last : ends) {
    if (last - first > most_inserted_keys) {
      insert_all(spare + done, first - done, home + done);
      sort_words(spare + first, keys + first, last - first, home + first);
      done = last;
    }
    first = last;
  }
  insert_all(spare + done, count - done, home + done);
}

template <class Word>
bool sort_keys(void* untyped, std::size_t count, key_kind kind, bool is_descending) {
  // NOLINTNEXTLINE(modernize-make-unique): that would clear the memory, and throw if there is none.
  const std::unique_ptr<Word[]> spare(new (std::nothrow) Word[count]);
  if (!spare) return false;
  auto* const keys = static_cast<Word*>(untyped);

  // The keys become unsigned integers of the wanted order, and afterwards themselves again.
  constexpr auto sign = static_cast<Word>(Word{1} << (sizeof(Word) * CHAR_BIT - 1));
  const auto flip =
      static_cast<Word>((kind == key_kind::unsigned_integer ? 0 : sign) ^ (is_descending ? ~Word{0} : 0));
  const auto mirror_negative =
      [magnitude = static_cast<Word>(kind == key_kind::floating_point ? sign - 1 : 0)](Word key) {
        return static_cast<Word>(key >= sign ? key ^ magnitude : key);
      };
  if (flip != 0)
    std::transform(keys, keys + count, keys, [=](Word key) { return mirror_negative(key) ^ flip; });
  if (std::is_sorted(keys, keys + count, std::greater<>())) {
    std::reverse(keys, keys + count);
  } else if (!std::is_sorted(keys, keys + count)) {
    sort_words(keys, spare.get(), count, keys);
  }
  if (flip != 0)
    std::transform(keys, keys + count, keys, [=](Word key) { return mirror_negative(key ^ flip); });
  return true;
}

}  // namespace

bool radix_sort(void* keys, std::size_t count, key_kind kind, std::size_t key_bytes, bool is_descending) {
  const auto sort = key_bytes == 2   ? sort_keys<std::uint16_t>
                    : key_bytes == 4 ? sort_keys<std::uint32_t>
                                     : sort_keys<std::uint64_t>;
  return sort(keys, count, kind, is_descending);
}

}  // namespace hc::detail
