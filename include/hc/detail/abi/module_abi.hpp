// What a module and the library that loads it must agree on. See "Compatibility" in docs/modules.md.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <type_traits>
#include <typeinfo>

/// Numbers all that a module compiles in of hc: the library's symbols, and the layouts that they share.
#define HC_DETAIL_MODULE_ABI "1"

#if defined(_LIBCPP_VERSION)
#define HC_DETAIL_STANDARD_LIBRARY "libc++"
#elif _GLIBCXX_USE_CXX11_ABI
#define HC_DETAIL_STANDARD_LIBRARY "libstdc++"
#else
#define HC_DETAIL_STANDARD_LIBRARY "libstdc++-old-abi"
#endif

#if defined(__x86_64__)
#define HC_DETAIL_PROCESSOR "x86-64"
#elif defined(__aarch64__)
#define HC_DETAIL_PROCESSOR "aarch64"
#elif defined(__powerpc64__)
#define HC_DETAIL_PROCESSOR "ppc64"
#elif defined(__riscv)
#define HC_DETAIL_PROCESSOR "riscv"
#else
#define HC_DETAIL_PROCESSOR "other"
#endif

namespace hc::detail {

class type_layouts;

/// Returns false if the type has been noted before.
HC_API bool note_layout(type_layouts& layouts, const char* mangled_name, std::size_t size,
                        std::size_t alignment);

template <class Qualified>
void note_layouts_in(type_layouts& layouts);

template <class T>
struct template_arguments {
  static void note(type_layouts& /*layouts*/) {}
};

template <template <class...> class Template, class... Arguments>
struct template_arguments<Template<Arguments...>> {
  static void note([[maybe_unused]] type_layouts& layouts) {
    (detail::note_layouts_in<Arguments>(layouts), ...);
  }
};

/// Notes a type, and those that it points to or has as elements, as far as this file knows their sizes.
template <class Qualified>
void note_layouts_in(type_layouts& layouts) {
  using type = std::remove_cv_t<std::remove_all_extents_t<std::remove_reference_t<Qualified>>>;
  if constexpr (std::is_pointer_v<type>) {
    detail::note_layouts_in<std::remove_pointer_t<type>>(layouts);
  } else if constexpr (std::is_object_v<type>) {
    if constexpr (requires { sizeof(type); }) {
      if (!note_layout(layouts, typeid(type).name(), sizeof(type), alignof(type))) return;
      if constexpr (requires { typename type::value_type; }) {
        detail::note_layouts_in<typename type::value_type>(layouts);
      }
      template_arguments<type>::note(layouts);
    }
  }
}

/// A kernel's parameters after `lp`. Mangled names are the same under every compiler.
struct kernel_signature {
  const char* mangled_name;  ///< Of `void(Parameters...)`.
  void (*note_layouts)(type_layouts& layouts);
};

template <class... Parameters>
kernel_signature signature_of() {
  using function = void(Parameters...);  // The nvcc of CUDA 12.4 cannot parse this type inside `typeid`.
  return {typeid(function).name(), &template_arguments<function>::note};
}

template <class... Parameters>
struct template_arguments<void(Parameters...)> {
  static void note([[maybe_unused]] type_layouts& layouts) {
    (detail::note_layouts_in<Parameters>(layouts), ...);
  }
};

/// A kernel, as a module announces it.
struct kernel_listing {
  const char* mangled_tag;  ///< Of a pointer to `<name>_hc_tag`, which is in the kernel's namespace.
  const char* file;
  int line;
  kernel_signature signature;
  const void* kernel;  ///< Its `grid_kernel`.
};

/// Adds a kernel to the module that the calling thread is loading.
HC_API void list_kernel(const kernel_listing& listing) noexcept;

}  // namespace hc::detail
