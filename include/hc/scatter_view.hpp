// Many items add to the same elements: by atomics on a GPU, and through private copies on a CPU.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/array_view.hpp>
#include <hc/atomic_functions.hpp>
#include <hc/complex/number.hpp>
#include <hc/detail/abi/cpu_worker.hpp>
#include <hc/detail/kernel/private_copies.hpp>
#include <hc/parallel_for_each.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace hc {
namespace detail {

template <class T>
concept scatter_element =
    atomic_value<T> || std::same_as<T, complex<float>> || std::same_as<T, complex<double>>;

}  // namespace detail

/// What decides between private copies and atomics on `cpu`.
struct scatter_options {
  /// About how many additions come between two calls of `contribute`. If the copies would have many more
  /// elements than that, atomics are cheaper.
  std::optional<std::size_t> expected_additions = {};

  /// The most memory that all copies together may take.
  std::size_t max_copy_bytes = std::size_t{256} << 20;
};

/// Lets the items of any kernel add to the elements of a view, its target. Capture it by value, add through
/// `access()`, and then call `contribute`. Until then it is unspecified which additions the target holds, and
/// a kernel that adds must not use the target in any other way. Copies of it alias.
template <detail::scatter_element T, int N = 1>
class scatter_view {
 public:
  /// What one item adds through. It belongs to that item, and must not outlive the `scatter_view`.
  class accessor {
   public:
    /// An element, which can only be added to.
    class reference {
     public:
      /// @{ Integers wrap. The order of additions is not set, so floating-point sums vary in their last bits.
      HC_DETAIL_INLINE_FN void operator+=(T value) const { from_.add(position_, value); }
      HC_DETAIL_INLINE_FN void operator-=(T value) const {
        from_.add(position_, detail::wrapping_negation(value));
      }
      /// @}

     private:
      friend class accessor;
      HC_DETAIL_INLINE_FN reference(const accessor& from, const index<N>& position)
          : from_(from), position_(position) {}

      accessor from_;
      index<N> position_;
    };

    /// @{ The element at a position of the target. `checked` checks the position.
    HC_DETAIL_INLINE_FN reference operator[](const index<N>& position) const { return {*this, position}; }
    HC_DETAIL_INLINE_FN reference operator[](int position) const
      requires(N == 1)
    {
      return {*this, index<N>(position)};
    }
    template <detail::integer_like... Indices>
      requires(sizeof...(Indices) == N)
    HC_DETAIL_INLINE_FN reference operator()(Indices... indices) const {
      return {*this, index<N>(indices...)};
    }
    /// @}

   private:
    friend class scatter_view;
    accessor() = default;

    HC_DETAIL_INLINE_FN void add(const index<N>& position, T value) const {
#if !HC_DETAIL_DEVICE_PASS
      if (is_checked_) detail::require_inside(position, bounds_);
#endif
      T* const element = first_ + detail::offset_in<layout::row_major>(strides_, position);
      if (is_private_) [[likely]] {
        *element = detail::wrapping_sum(*element, value);
      } else if constexpr (detail::atomic_value<T>) {
        hc::atomic_fetch_add(element, value);
      } else {
        hc::atomic_add(element, value);
      }
    }

    T* first_ = nullptr;
    detail::stride_list<N> strides_;
    extent<N> bounds_;
    bool is_private_ = false;  ///< This thread has the elements to itself.
    bool is_checked_ = false;
  };

  /// Chooses the method for the accelerator of `queue`, and clears any private copies on that queue. Kernels
  /// on other queues and accelerators may use it too. The target may be a section, and keeps its values.
  template <class Target = detail::code_target>
  scatter_view(const accelerator_view& queue, const array_view<T, N>& target,
               const scatter_options& options = {})
      : plan_(detail::plan_copies(detail::item_runners_of(queue.get_accelerator()), target.extent.size(),
                                  sizeof(T), options.expected_additions, options.max_copy_bytes)),
        target_(target),
        copies_(plan_.copies, plan_.pitch),
        shared_(plan_.is_staged ? copies_.view_as(target.extent) : target),
        copy_strides_(detail::view_access::strides_of(layout::mapping<layout::row_major, N>(target.extent))) {
    if (plan_.copies != 0)
      hc::parallel_for_each(queue, copies_.extent, detail::clear_copies<T>{copies_}, "scatter_view");
  }

  /// @{ Copies alias. They are inlined so that a kernel's loop knows its views to be plain pointers.
  __attribute__((always_inline)) scatter_view(const scatter_view&) = default;
  scatter_view& operator=(const scatter_view&) = default;
  __attribute__((always_inline)) ~scatter_view() = default;
  /// @}

  /// Call it once in each item.
  HC_DETAIL_INLINE_FN accessor access() const {
    accessor result;
    result.first_ = shared_.data();
    result.strides_ = detail::view_access::strides_in(shared_);
#if !HC_DETAIL_DEVICE_PASS
    result.bounds_ = shared_.extent;
    result.is_checked_ = detail::view_access::link_of(shared_).record != detail::view_link::bare;
    const int worker = detail::cpu_worker();
    result.is_private_ = !result.is_checked_ && worker != detail::no_cpu_worker && worker < plan_.workers;
    // Choices between values, unlike branches, leave the kernel's loop.
    const bool has_copy = result.is_private_ && worker != 0;
    T* const copies = static_cast<T*>(detail::view_access::link_of(copies_).data);
    result.first_ =
        (has_copy ? copies : result.first_) + std::int64_t{has_copy ? worker - 1 : 0} * plan_.pitch;
    result.strides_ =
        detail::choose(has_copy, copy_strides_, result.strides_, std::make_integer_sequence<int, N>());
#endif
    return result;
  }

  /// Queues the addition of the private copies to the target, after all kernels that have been launched with
  /// this `scatter_view`. It leaves the copies at zero, so that more kernels can follow.
  template <class Target = detail::code_target>
  completion_future contribute(const accelerator_view& queue) const {
    if (plan_.copies == 0) return target_.synchronize_to_async(queue);
    using merge = detail::merge_copies<T, N>;
    return hc::parallel_for_each(queue, merge::runs_of(target_.extent),
                                 merge{target_, copies_, copy_strides_}, "scatter_view::contribute");
  }

  /// Whether threads of `cpu` add without atomics.
  bool has_private_copies() const { return plan_.workers != 0; }

 private:
  detail::copy_plan plan_;
  array_view<T, N> target_;
  array_view<T, 2> copies_;  ///< A row for each copy.
  array_view<T, N> shared_;  ///< Takes the atomics, or the additions of the first worker.
  detail::stride_list<N> copy_strides_;
};

}  // namespace hc
