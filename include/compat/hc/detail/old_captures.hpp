// Including this lets kernels capture arrays by reference, in the whole program.
#pragma once

#include <hc/detail/abi/array_loan.hpp>

namespace hc::detail {

/// It is initialised ahead of any array that the including file defines.
inline const bool old_kernels_may_refer_to_arrays = allow_array_references();

}  // namespace hc::detail
