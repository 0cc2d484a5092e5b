// Hands a module's shared object to the dynamic loader.
#pragma once

#include "module/module_file.hpp"

#include <hc/detail/abi/module_abi.hpp>

namespace hc::detail {

/// Loads a private copy for good, and returns the kernels that its initialisers list. Calls are serialised by
/// the caller.
std::vector<kernel_listing> load_image(const std::string& file, const module_contents& contents);

}  // namespace hc::detail
