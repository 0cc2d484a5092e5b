// Sorts numbers by their bits on one core, where no vectorised sort is at hand.
#pragma once

#include <hc/detail/vector_sort.hpp>

#include <cstddef>

namespace hc::detail {

/// Takes the arguments of `vector_sort`. False, with nothing done, if there is no memory for a copy of the
/// keys.
bool radix_sort(void* keys, std::size_t count, key_kind kind, std::size_t key_bytes, bool is_descending);

}  // namespace hc::detail
