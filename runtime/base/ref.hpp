// Intrusive shared ownership.
#pragma once

#include "base/atomic.hpp"

#include <concepts>
#include <cstddef>
#include <utility>

namespace hc::detail {

/// Owns one count of an object with `retain()` and `release()`.
template <class T>
class ref {
 public:
  ref() = default;
  ref(std::nullptr_t) noexcept {}
  explicit ref(T* shared) noexcept : object_(shared) {
    if (object_ != nullptr) object_->retain();
  }
  ref(const ref& other) noexcept : ref(other.object_) {}
  ref(ref&& other) noexcept : object_(other.detach()) {}
  template <std::derived_from<T> Derived>
  ref(ref<Derived> other) noexcept : object_(other.detach()) {}
  ref& operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_ != nullptr) object_->release();
  }

  /// Takes over a count that the caller holds.
  static ref adopt(T* counted) noexcept {
    ref owner;
    owner.object_ = counted;
    return owner;
  }

  /// Hands the count to the caller.
  T* detach() noexcept { return std::exchange(object_, nullptr); }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const ref&) const = default;

 private:
  T* object_ = nullptr;
};

/// A base for objects that start with one count and delete themselves with the last.
class counted {
 public:
  counted(const counted&) = delete;
  counted& operator=(const counted&) = delete;

  void retain() noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept {
    if (release_without_disposing()) dispose();
  }

  /// For registries that list objects without owning them: false if this one is already dying.
  bool retain_if_alive() noexcept {
    std::size_t count = count_.load(std::memory_order_relaxed);
    while (count != 0 && !count_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) {
    }
    return count != 0;
  }

 protected:
  counted() = default;
  virtual ~counted() = default;

  /// Returns whether that was the last count.
  bool release_without_disposing() noexcept { return count_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

  /// Runs when the count has fallen to zero. It may take a new count instead of dying.
  virtual void dispose() noexcept { delete this; }

 private:
  atomic<std::size_t> count_ = 1;
};

template <class T, class... Arguments>
ref<T> make_ref(Arguments&&... arguments) {
  return ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace hc::detail
