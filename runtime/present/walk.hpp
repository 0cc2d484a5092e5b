// Finds all that a deep copy holds.
#pragma once

#include "present/mapping.hpp"

namespace hc::detail::present {

/// Follows the shapes from `count` elements at `first`, breadth first. Arrays that overlap become one use.
/// Throws if a count is no count, or a pointer that was reported is not inside the data.
mapping map_deep(const void* first, std::int64_t count, const element_type& type, direction way);

}  // namespace hc::detail::present
