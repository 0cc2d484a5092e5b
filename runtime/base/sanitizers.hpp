// The sanitizers' interfaces. They are weak, so the library serves a sanitized program however it was built.
#pragma once

// The library's files include this first, so that libstdc++ reports the order of a shared_ptr's owners.
#ifndef _GLIBCXX_SYNCHRONIZATION_HAPPENS_BEFORE
// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are libstdc++'s.
#define _GLIBCXX_SYNCHRONIZATION_HAPPENS_BEFORE(address) ::hc::detail::tell_sanitizer_release(address)
#define _GLIBCXX_SYNCHRONIZATION_HAPPENS_AFTER(address) ::hc::detail::tell_sanitizer_acquire(address)
// NOLINTEND(clang-diagnostic-reserved-*)
#endif

#include <cstddef>

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are the sanitizers'.
extern "C" {
#define HC_WEAK __attribute__((weak, visibility("default")))
HC_WEAK void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
HC_WEAK void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom, std::size_t* bytes);
HC_WEAK void __asan_unpoison_memory_region(const volatile void* address, std::size_t bytes);
HC_WEAK void* __tsan_get_current_fiber();
HC_WEAK void* __tsan_create_fiber(unsigned flags);
HC_WEAK void __tsan_switch_to_fiber(void* fiber, unsigned flags);
HC_WEAK void __tsan_set_fiber_name(void* fiber, const char* name);
HC_WEAK void __tsan_acquire(void* address);
HC_WEAK void __tsan_release(void* address);
HC_WEAK void AnnotateIgnoreWritesBegin(const char* file, int line);
HC_WEAK void AnnotateIgnoreWritesEnd(const char* file, int line);
#undef HC_WEAK
}
// NOLINTEND(clang-diagnostic-reserved-*)

namespace hc::detail {

inline bool has_address_sanitizer() noexcept { return &__sanitizer_start_switch_fiber != nullptr; }
inline bool has_thread_sanitizer() noexcept { return &__tsan_create_fiber != nullptr; }

inline void tell_sanitizer_release(const volatile void* address) noexcept {
  if (has_thread_sanitizer()) [[unlikely]]
    __tsan_release(const_cast<void*>(address));
}

inline void tell_sanitizer_acquire(const volatile void* address) noexcept {
  if (has_thread_sanitizer()) [[unlikely]]
    __tsan_acquire(const_cast<void*>(address));
}

/// The flag with which a switch of fibers orders nothing.
inline constexpr unsigned tsan_switch_without_order = 1;

}  // namespace hc::detail
