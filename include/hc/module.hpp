// Kernels that were saved in a file by CMake's hc_add_module.
#pragma once

#include <hc/detail/abi/module_abi.hpp>
#include <hc/exception.hpp>
#include <hc/grid_launch.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace hc {
namespace detail {
struct loaded_module;
}

/// One kernel of a module.
struct module_kernel {
  std::string name;       ///< With its namespaces: "blas::saxpy".
  std::string signature;  ///< For people, its parameters after `lp`: "(float, float const*, float*, int)".
};

/// One kind of code in a module.
struct module_target {
  std::string backend;                     ///< "cpu", which also serves `checked`; "amd" or "nvidia".
  std::vector<std::string> architectures;  ///< Such as "x86-64", "gfx90a" or "sm_90".
};

/// A copyable, thread-safe handle to a loaded module. Its code stays loaded until the process ends, so its
/// kernels and their launches may outlive the handle. A module is native code: trust it as you would a
/// library.
class HC_API module {
 public:
  /// Checks the file and loads it, unless one with the same bytes has been loaded. A file that is missing,
  /// damaged or no module throws `runtime_exception`, and one from an incompatible build
  /// `unsupported_feature`.
  HC_DETAIL_SHARES_STRING explicit module(const std::filesystem::path& file);

  /// Sorted by name. The list lives as long as the process.
  HC_DETAIL_SHARES_VECTOR const std::vector<module_kernel>& kernels() const noexcept;

  /// The CPU's code, and then any for GPUs. The list lives as long as the process.
  HC_DETAIL_SHARES_VECTOR const std::vector<module_target>& targets() const noexcept;

  /// The kernel whose parameters after `lp` are exactly `Parameters`. Throws `runtime_exception` for an
  /// unknown name, for other parameters, and for a type that has another size or alignment in the module.
  template <class... Parameters>
    requires(std::copy_constructible<std::decay_t<Parameters>> && ...)
  grid_kernel<void(const grid_launch_parm&, Parameters...)> kernel(std::string_view name) const {
    using found = grid_kernel<void(const grid_launch_parm&, Parameters...)>;
    return *static_cast<const found*>(find(name, detail::signature_of<Parameters...>()));
  }

 private:
  const void* find(std::string_view name, const detail::kernel_signature& asked) const;

  std::string file_;
  const detail::loaded_module* loaded_;
};

}  // namespace hc
