// Host data that is present on an accelerator, by OpenACC's rules.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/detail/abi/present.hpp>
#include <hc/shape.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace hc {

/// The type of `finalize`.
struct finalize_t {};

/// Makes `copyout`, `remove` or `detach` set the count to zero, and not lower it by one.
inline constexpr finalize_t finalize;

/// A deep copy, which stays present while this lives. Nothing in it may be freed or resized meanwhile.
/// Movable.
template <detail::present::mappable T>
class [[nodiscard]] mapped {
 public:
  /// The root as kernels reach it. Null once it is closed, or moved from.
  T* get() const noexcept { return held_.is_open() ? root_ : nullptr; }

  /// @{ Copy again all that goes in, or all that goes out. They do not follow pointers to data that is new.
  void update_device() const { held_.update("update_device", direction::in); }
  void update_host() const { held_.update("update_host", direction::out); }
  /// @}

  /// Waits for the queue, and copies back. The destructor does the same, but leaves a failure to the queue.
  void close() { held_.close(); }

 private:
  friend class data_environment;

  mapped(const accelerator_view& queue, T* first, std::int64_t count,
         const detail::present::element_type& type, direction way)
      : held_(queue), root_(static_cast<T*>(held_.add_deep(first, count, type, way))) {}

  detail::present::scope held_;
  T* root_;
};

/// A queue's way to its accelerator's present table, which all environments and threads share. Calls are
/// ordered on the queue. They have read host memory when they return, and those that write it wait for the
/// queue. On `cpu` nothing is copied, but counts and errors are the same.
///
/// Counts are elements; with none, or a null pointer, a call does nothing. A range that is only partly
/// present throws. When `first` is a member of a structure that is present, entering attaches it and leaving
/// detaches it.
class data_environment {
 public:
  /// Over the table of the queue's accelerator.
  explicit data_environment(accelerator_view queue = accelerator().get_default_view())
      : queue_(std::move(queue)) {}

  /// The queue that orders its calls.
  const accelerator_view& get_accelerator_view() const noexcept { return queue_; }

  /// @{ Raise the dynamic count. Absent data is allocated, and `copyin` copies it. They return the address
  /// for kernels.
  template <detail::present::first_element Source>
  auto* copyin(Source&& first, std::integral auto count) const {
    return static_cast<detail::present::pointee<Source>*>(detail::present::enter(
        queue_, "copyin", detail::present::range_of<Source>(first, count), direction::in));
  }
  template <detail::present::first_element Source>
  auto* create(Source&& first, std::integral auto count) const {
    return static_cast<detail::present::pointee<Source>*>(detail::present::enter(
        queue_, "create", detail::present::range_of<Source>(first, count), direction::none));
  }
  /// @}

  /// @{ Lower the dynamic count, if it is not zero. When no count is left the data is freed, after `copyout`
  /// has copied these elements back. Absent data throws. The last argument is `hc::finalize`, or nothing.
  template <detail::present::first_writable_element Source, std::same_as<finalize_t>... Finalize>
  void copyout(Source&& first, std::integral auto count, Finalize... /*finalize*/) const {
    detail::present::leave(queue_, "copyout", detail::present::range_of<Source>(first, count), direction::out,
                           sizeof...(Finalize) != 0);
  }
  template <detail::present::first_element Source, std::same_as<finalize_t>... Finalize>
  void remove(Source&& first, std::integral auto count, Finalize... /*finalize*/) const {
    detail::present::leave(queue_, "remove", detail::present::range_of<Source>(first, count), direction::none,
                           sizeof...(Finalize) != 0);
  }
  /// @}

  /// @{ Copy present data; absent data throws. An attached pointer never gets an address of the other side.
  template <detail::present::mappable T>
  void update_device(const T* first, std::integral auto count) const {
    detail::present::update(queue_, "update_device", detail::present::range_of<const T*>(first, count),
                            direction::in);
  }
  template <detail::present::mappable T>
    requires(!std::is_const_v<T>)
  void update_host(T* first, std::integral auto count) const {
    detail::present::update(queue_, "update_host", detail::present::range_of<T*>(first, count),
                            direction::out);
  }
  /// @}

  /// Whether all of the range is. With no elements it asks about the address alone.
  template <detail::present::mappable T, std::integral Count = int>
  bool is_present(const T* first, Count count = 1) const {
    return detail::present::contains(queue_, detail::present::range_of<const T*>(first, count));
  }

  /// Where kernels reach what `host` points to. Null gives null, and absent data throws.
  template <class T>
  T* device_ptr(T* host) const {
    return static_cast<T*>(detail::present::device_address(queue_, host));
  }

  /// Zeros if it is absent.
  presence_counts counts(const void* host) const { return detail::present::counts_at(queue_, host); }

  /// Points the accelerator's copy of `*slot` at the copy of its target, and raises its attach count; a new
  /// target resets that to one. If the slot or the target is absent, it does nothing and returns false.
  template <class T>
  bool attach(T* const __restrict__* slot) const {
    return detail::present::attach(queue_, const_cast<T* const*>(slot), slot != nullptr ? *slot : nullptr);
  }

  /// The same for a pointer that keeps its distance from `base`, wherever it points: past the end, say.
  template <class T>
  bool attach_relative(T* const __restrict__* slot, const void* base) const {
    return detail::present::attach(queue_, const_cast<T* const*>(slot), base);
  }

  /// Lowers the attach count, if it is not zero. At zero the accelerator's copy gets the host's value.
  template <class T, std::same_as<finalize_t>... Finalize>
  void detach(T* const __restrict__* slot, Finalize... /*finalize*/) const {
    detail::present::detach(queue_, const_cast<T* const*>(slot), sizeof...(Finalize) != 0);
  }

  /// Zero if the pointer is not attached.
  template <class T>
  std::size_t attach_count(T* const __restrict__* slot) const {
    return detail::present::attach_count(queue_, const_cast<T* const*>(slot));
  }

  /// @{ Makes present all that the `hc::shape`s lead to, in a few transfers, and attaches every pointer. Data
  /// that holds pointers always goes in. If it throws, nothing has changed.
  template <copy_policy Policy = default_policy, detail::present::mappable T>
  mapped<T> deep_copy(T* first, std::integral auto count, direction way = direction::inout) const {
    return {queue_, first, static_cast<std::int64_t>(count), detail::present::element_type_of<T, Policy>(),
            detail::present::both(way, std::is_const_v<T> ? direction::in : way)};
  }
  template <copy_policy Policy = default_policy, detail::present::mappable T>
    requires(!std::is_pointer_v<T>)
  mapped<T> deep_copy(T& root, direction way = direction::inout) const {
    return deep_copy<Policy>(std::addressof(root), 1, way);
  }
  template <copy_policy Policy = default_policy, class T>
  void deep_copy(const T&& temporary, direction way = direction::inout) const = delete;
  /// @}

 private:
  accelerator_view queue_;
};

}  // namespace hc
