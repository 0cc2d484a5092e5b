// How the runtime stores a user's object without knowing its type.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace hc::detail {

struct erased_type {
  std::size_t size = 0;
  std::size_t alignment = 1;
  void (*move)(void* from, void* to) = nullptr;
  void (*destroy)(void* object) noexcept = nullptr;    ///< Null where there is nothing to do.
  void (*copy)(const void* from, void* to) = nullptr;  ///< Only for a kernel that may hold views.
};

template <class T>
void move_erased(void* from, void* to) {
  ::new (to) T(std::move(*static_cast<T*>(from)));
}

template <class T>
void copy_erased(const void* from, void* to) {
  ::new (to) T(*static_cast<const T*>(from));
}

template <class T>
void destroy_erased(void* object) noexcept {
  static_cast<T*>(object)->~T();
}

template <class T>
constexpr erased_type erase() {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return {sizeof(T), alignof(T), nullptr,
            std::is_trivially_destructible_v<T> ? nullptr : &destroy_erased<T>};
  }
}

template <class T>
constexpr erased_type erase_movable() {
  erased_type type = detail::erase<T>();
  type.move = &move_erased<T>;
  return type;
}

template <class T>
constexpr erased_type erase_kernel() {
  erased_type type = detail::erase_movable<T>();
  if constexpr (!std::is_trivially_copyable_v<T>) type.copy = &copy_erased<T>;
  return type;
}

}  // namespace hc::detail
