// Spells and compares the parameters of kernels.
#pragma once

#include <hc/detail/abi/module_abi.hpp>

#include <string>

namespace hc::detail {

/// The name itself if it is not a mangled one.
std::string demangled(const char* name);

/// "(float, float const*, int)"
std::string spelling_of(const kernel_signature& signature);

/// Names a type that has another size or alignment in each; empty if there is none.
std::string layout_difference(const kernel_signature& in_module, const kernel_signature& in_program);

}  // namespace hc::detail
