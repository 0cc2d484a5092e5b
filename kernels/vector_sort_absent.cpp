// A build without Highway.
#include "radix_sort.hpp"

#include <hc/detail/vector_sort.hpp>

namespace hc::detail {

bool vector_sort(void* keys, std::size_t count, key_kind kind, std::size_t key_bytes, bool is_descending) {
  return radix_sort(keys, count, kind, key_bytes, is_descending);
}

}  // namespace hc::detail
