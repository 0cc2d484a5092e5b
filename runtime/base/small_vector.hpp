// A vector that keeps its first few elements inside itself.
#pragma once

// GCC takes the move of such a vector for a read beyond those elements.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

namespace hc::detail {

using boost::container::small_vector;

}  // namespace hc::detail
