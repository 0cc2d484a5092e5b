#include <hc/detail/vector_sort.hpp>

#include "radix_sort.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace hc::detail {
namespace {

template <class Key>
void sort_integers(void* keys, std::size_t count, bool is_descending) {
  const hwy::Sorter sorter;
  if (is_descending) {
    sorter(static_cast<Key*>(keys), count, hwy::SortDescending());
  } else {
    sorter(static_cast<Key*>(keys), count, hwy::SortAscending());
  }
}

/// Turns floating-point numbers into integers of the same order, and back. Highway's own minimum and maximum
/// would lose the sign of a zero.
template <class Signed>
void flip_negatives(void* keys, std::size_t count) {
  for (Signed& key : std::span(static_cast<Signed*>(keys), count))
    key ^= key < 0 ? std::numeric_limits<Signed>::max() : 0;
}

template <class Signed>
void sort_keys(void* keys, std::size_t count, key_kind kind, bool is_descending) {
  if (kind == key_kind::unsigned_integer)
    return sort_integers<std::make_unsigned_t<Signed>>(keys, count, is_descending);
  if (kind == key_kind::floating_point) flip_negatives<Signed>(keys, count);
  sort_integers<Signed>(keys, count, is_descending);
  if (kind == key_kind::floating_point) flip_negatives<Signed>(keys, count);
}

/// Until Highway had a target for Zen 4, its AVX-512 sort compressed vectors straight into memory, which that
/// processor does in microcode. Turning the target off would change it for the user's own Highway code too.
bool is_highway_slow() {
#if defined(__x86_64__) && !defined(HWY_AVX3_ZEN4)
  static const bool is_slow = __builtin_cpu_is("amd") && (hwy::SupportedTargets() & HWY_AVX3) != 0;
  return is_slow;
#else
  return false;
#endif
}

}  // namespace

bool vector_sort(void* keys, std::size_t count, key_kind kind, std::size_t key_bytes, bool is_descending) {
  if (is_highway_slow()) return radix_sort(keys, count, kind, key_bytes, is_descending);
  const auto sort = key_bytes == 2   ? sort_keys<std::int16_t>
                    : key_bytes == 4 ? sort_keys<std::int32_t>
                                     : sort_keys<std::int64_t>;
  sort(keys, count, kind, is_descending);
  return true;
}

}  // namespace hc::detail
