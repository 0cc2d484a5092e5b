// Switches a thread between stacks: with hc's own code on x86-64, and with Boost.Context elsewhere.
#pragma once

#include <hc/detail/abi/group_member.hpp>

#include <cstddef>
#include <span>

// Defining HC_USE_BOOST_SWITCH tests the code for other processors on x86-64.
#if defined(__x86_64__) && defined(__LP64__) && !defined(HC_USE_BOOST_SWITCH)
#define HC_HAS_OWN_SWITCH 1
#else
#define HC_HAS_OWN_SWITCH 0
#include <boost/context/detail/fcontext.hpp>

#include <type_traits>
#endif

namespace hc::detail {

/// hc's own switch stores the context that it leaves, so the fiber that it resumes has nothing left to do and
/// can be handed any result. It leaves the floating-point mode alone.
inline constexpr bool has_own_switch = HC_HAS_OWN_SWITCH != 0;

/// The context of a fiber that calls `entry` when it is first resumed. `entry` must not return.
void* make_fiber(std::span<std::byte> stack, void (*entry)(resumption previous)) noexcept;

#if HC_HAS_OWN_SWITCH

// Each of these suspends the caller, stores its context in `*home` and resumes `next`. In a tail call, the
// result goes straight to the code that called the function in which `next` was suspended.
#pragma GCC visibility push(hidden)

/// `next` gets the bytes of `reply` as its result.
resumption switch_fiber(void* next, void** home, const lane_exchange& reply) asm("hc_switch_fiber");
lane_exchange switch_lane(void* next, void** home, const lane_exchange& reply) asm("hc_switch_fiber");

/// `next` calls `thrower`, as if from the place where it was suspended.
resumption switch_and_throw(void* next, void** home,
                            resumption (*thrower)(resumption previous)) asm("hc_switch_and_throw");

#pragma GCC visibility pop

/// A fiber calls this first with the result of the switch that resumed it.
inline void complete_switch(resumption /*previous*/) noexcept {}

#else

// Boost's functions are assembly code, so only the calling convention matters, and that depends only on the
// layout of `transfer_t`. Converting the result instead of the function would cost the tail call.
static_assert(std::is_trivially_copyable_v<boost::context::detail::transfer_t> &&
              sizeof(resumption) == sizeof(boost::context::detail::transfer_t) &&
              offsetof(resumption, context) == offsetof(boost::context::detail::transfer_t, fctx) &&
              offsetof(resumption, home) == offsetof(boost::context::detail::transfer_t, data));

template <class Target, class Source>
Target* function_as(Source* function) noexcept {
  return reinterpret_cast<Target*>(reinterpret_cast<void (*)()>(function));
}

/// Boost ignores the third argument. GCC would make no tail call through a wrapper.
inline const auto switch_fiber = reinterpret_cast<resumption (*)(void*, void**, const lane_exchange&)>(
    reinterpret_cast<void (*)()>(&boost::context::detail::jump_fcontext));

inline resumption switch_and_throw(void* next, void** home, resumption (*thrower)(resumption previous)) {
  return function_as<resumption(void*, void**, decltype(thrower))>(&boost::context::detail::ontop_fcontext)(
      next, home, thrower);
}

inline void complete_switch(resumption previous) noexcept { *previous.home = previous.context; }

#endif

}  // namespace hc::detail
