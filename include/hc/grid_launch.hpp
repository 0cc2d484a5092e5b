// Kernels that are called like functions.
#pragma once

#include <hc/completion_future.hpp>
#include <hc/detail/kernel/grid_body.hpp>
#include <hc/grid_launch_parm.hpp>

#include <type_traits>
#include <utility>

namespace hc {

/// The type of `HC_GRID_LAUNCH` kernels and of `grid_launch<body>`; `Signature` is the body's. Kernels of one
/// signature share it, so they can be stored and passed around.
template <class... Parameters>
class grid_kernel<void(const grid_launch_parm&, Parameters...)> {
 public:
  /// Launches as `operator()` does.
  using function_pointer = completion_future (*)(const grid_launch_parm&, Parameters...);

  /// @private For `grid_launch`.
  template <class Launcher>
  constexpr explicit grid_kernel(std::type_identity<Launcher> /*launcher*/)
      : now_(&Launcher::now), after_(&Launcher::after), identity_(&Launcher::identity) {
#if HC_DETAIL_DEVICE_PASS
    // Clang copies constants to the device, where host functions do not link.
    now_ = nullptr;
    after_ = nullptr;
    identity_ = nullptr;
#endif
  }

  /// Copies the arguments and queues the launch. A negative size, an oversized group or too much group
  /// memory throws `invalid_compute_domain`.
  completion_future operator()(const grid_launch_parm& lp, Parameters... arguments) const {
    return now_(lp, std::forward<Parameters>(arguments)...);
  }

  /// For code that stores plain functions. `then` needs the kernel itself.
  constexpr operator function_pointer() const noexcept { return now_; }

 private:
  friend class completion_future;
  friend struct detail::kernel_access;

  completion_future launch_after(const completion_future& dependency, const grid_launch_parm& lp,
                                 Parameters... arguments) const {
    return after_(dependency, lp, std::forward<Parameters>(arguments)...);
  }

  function_pointer now_;
  completion_future (*after_)(const completion_future&, const grid_launch_parm&, Parameters...);
  detail::kernel_identity (*identity_)();
};

namespace detail {

struct kernel_access {
  template <class Signature>
  static kernel_identity identity_of(const grid_kernel<Signature>& kernel) {
    return kernel.identity_();
  }
};

}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// The kernel that runs the `HC_FN` function `Body` once per item: `hc::grid_launch<scale<float>>(lp, x)`.
/// `MaxGroupSize`, unless it is 0, is the launch bound: a larger group throws `invalid_compute_domain`, and a
/// GPU compiler gives each item the registers that such a group leaves it.
template <auto Body, int MaxGroupSize = 0>
  requires detail::grid_function<Body> && detail::valid_launch_bound<MaxGroupSize>
inline constexpr grid_kernel<typename detail::grid_signature<decltype(Body)>::type> grid_launch{
    std::type_identity<detail::grid_launcher<Body, MaxGroupSize>>{}};

}  // namespace HC_DETAIL_TARGET
}  // namespace hc

/// Defines the kernel `name` at namespace scope; the function's body follows. In a source file it links like
/// a function. In a header, each file that includes it gets a copy compiled for its own back ends.
#define HC_GRID_LAUNCH(name, ...) HC_DETAIL_GRID_LAUNCH(0, name, name##_hc_body, __VA_ARGS__)

/// `HC_GRID_LAUNCH` for a kernel whose groups have at most `max_group_size` items, as with CUDA's
/// `__launch_bounds__`.
#define HC_BOUNDED_GRID_LAUNCH(max_group_size, name, ...) \
  HC_DETAIL_GRID_LAUNCH(max_group_size, name, name##_hc_body, __VA_ARGS__)

#define HC_DETAIL_GRID_LAUNCH(bound, name, body, ...)                                                  \
  HC_FN static inline void body(__VA_ARGS__);                                                          \
  HC_DETAIL_LINKAGE(__INCLUDE_LEVEL__)                                                                 \
  const ::hc::grid_kernel<void(__VA_ARGS__)> name [[maybe_unused]] = ::hc::grid_launch<body, (bound)>; \
  HC_DETAIL_LIST_IN_MODULE(name)                                                                       \
  HC_FN static inline void body(__VA_ARGS__)

/// Declares a kernel that another source file defines, with the same parameters.
#define HC_DECLARE_GRID_LAUNCH(name, ...) extern const ::hc::grid_kernel<void(__VA_ARGS__)> name

// The sources of a module define this first.
#ifndef HC_DETAIL_LIST_IN_MODULE
#define HC_DETAIL_LIST_IN_MODULE(name)
#endif

// `extern` at include level 0, and nothing at any other.
#define HC_DETAIL_LINKAGE(level) HC_DETAIL_LINKAGE_AT(level)
#define HC_DETAIL_LINKAGE_AT(level) HC_DETAIL_SECOND(HC_DETAIL_INCLUDE_LEVEL_##level, , )
#define HC_DETAIL_INCLUDE_LEVEL_0 ~, extern
#define HC_DETAIL_SECOND(...) HC_DETAIL_SECOND_OF(__VA_ARGS__)
#define HC_DETAIL_SECOND_OF(first, second, ...) second
