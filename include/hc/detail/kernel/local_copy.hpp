// Gives a CPU's loop a copy of the kernel whose views are plain pointers.
#pragma once

#include <hc/detail/abi/view_state.hpp>
#include <hc/detail/platform.hpp>
#include <hc/detail/view/pointer_exchange.hpp>

#include <concepts>
#include <exception>
#include <type_traits>
#include <utility>

namespace hc::detail {

/// The limit covers every kernel that a GPU takes.
template <class Body>
inline constexpr bool is_cheap_to_copy = std::is_nothrow_copy_constructible_v<Body> && sizeof(Body) <= 4096;

template <class Body>
inline constexpr bool has_views_to_strip = is_cheap_to_copy<Body> && !std::is_trivially_copyable_v<Body>;

template <class Use, class Body>
HC_DETAIL_INLINE_CALLS std::exception_ptr exception_from(const Use& use, const Body& body) noexcept try {
  use(body);
  return nullptr;
} catch (...) {
  return std::current_exception();
}

/// Calls `use` with a copy of `stored`. The optimiser splits that copy into scalars, among them the constant
/// that makes each view bare. That takes no search through memory, so it works for a kernel of any size. The
/// copy's writable views take the `pointers`, if there are any.
template <class Body, class Use, std::same_as<void*>... Pointers>
HC_DETAIL_INLINE_CALLS void with_local_copy(const Body& stored, const Use& use, Pointers... pointers) {
  if constexpr (has_views_to_strip<Body>) {
    std::exception_ptr thrown;
    // This loop runs once. Inside one, GCC unrolls the copying of an array of views, and clang inlines more.
    do {
      this_thread_views.strips_copies = true;
      this_thread_exchange.offer(pointers...);
      // NOLINTNEXTLINE(misc-const-correctness,performance-unnecessary-copy-initialization): GCC splits no
      // constant.
      Body body = stored;
      this_thread_views.strips_copies = false;
      this_thread_exchange.withdraw(pointers...);
      // A destructor that runs during unwinding is not inlined or unrolled, and would keep the copy in
      // memory.
      thrown = detail::exception_from(use, std::as_const(body));
    } while (__builtin_expect_with_probability(this_thread_views.strips_copies, 1, 0.999999) != 0);
    if (thrown) std::rethrow_exception(thrown);
  } else {
    // NOLINTNEXTLINE(misc-const-correctness)
    std::conditional_t<is_cheap_to_copy<Body>, Body, const Body&> body = stored;
    use(std::as_const(body));
  }
}

}  // namespace hc::detail
