// The phase form: a kernel that is written for a whole group.
#pragma once

#include <hc/detail/abi/group_member.hpp>
#include <hc/group_memory.hpp>
#include <hc/index.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

// This asks for what is clang's default. The plugin recognises the loops of a phase by it.
#if !HC_DETAIL_DEVICE_PASS && defined(HC_DETAIL_PLUGIN)
#define HC_DETAIL_LOOP_OVER_ITEMS _Pragma("clang loop distribute(disable)")
#else
#define HC_DETAIL_LOOP_OVER_ITEMS
#endif

namespace hc {
namespace detail {

struct group_access;

/// GCC splits a loop at a guard such as `if (local < step)`, and so skips the idle items, only if it does not
/// know the bound. Short rows gain more from being unrolled.
template <int Bound>
HC_FN int splittable_bound() {
  int bound = Bound;  // NOLINT(misc-const-correctness)
#if !HC_DETAIL_DEVICE_PASS && !defined(__clang__)
  if constexpr (Bound > 32) asm("" : "+r"(bound));
#endif
  return bound;
}

}  // namespace detail

/// An item's position during a phase. It converts to `global`.
template <int N>
class item {
 public:
  static constexpr int rank = N;  ///< The number of dimensions.

  index<N> global;  ///< Within the extent.
  index<N> local;   ///< Within the group.

  /// Gives `global`, so that an item subscripts a view.
  HC_FN constexpr operator index<N>() const { return global; }

 private:
  template <int... Sizes>
  friend class group;
  template <detail::plain_value T, int Items>
  friend class per_item;

  HC_FN constexpr item(const index<N>& origin, const index<N>& within, int slot)
      : global(origin + within), local(within), slot_(slot) {}

  int slot_;  ///< Always 0 where the kernel runs once per item.
};

/// A private value for each item of a group, which lives across phases: a register on a GPU, and an array on
/// a CPU. Made by `group::per_item`.
template <detail::plain_value T, int Items>
class per_item {
 public:
  /// @{ It stays where it was made.
  per_item(const per_item&) = delete;
  per_item& operator=(const per_item&) = delete;
  /// @}

  /// @{ The value of the item that the phase is running.
  template <int N>
  HC_FN T& operator[](const item<N>& owner) {
    return values_[owner.slot_];
  }

  template <int N>
  HC_FN const T& operator[](const item<N>& owner) const {
    return values_[owner.slot_];
  }
  /// @}

 private:
  template <int... Sizes>
  friend class group;
  friend struct detail::group_access;

  HC_FN per_item(const T& initial, int count) {
    for (int slot = 0; slot < count; ++slot) values_[slot] = initial;
  }

  // Its size may differ between the passes, because it never leaves the kernel. The union runs no
  // constructor.
  union {
    T values_[HC_DETAIL_DEVICE_PASS ? 1 : std::size_t{Items}];
  };
};

/// What a kernel of `parallel_for_each_group` is called with. The kernel runs once per group on `cpu`, and
/// once per item elsewhere, so code outside its phases must be the same for all items and write only locals.
template <int... Sizes>
class group {
  using line = detail::source_line;

 public:
  static constexpr int rank = sizeof...(Sizes);  ///< The number of dimensions.
  static constexpr int size = (Sizes * ...);     ///< The number of items.

  index<rank> id;      ///< Its position among the groups.
  index<rank> origin;  ///< The global position of its first item.

  /// A phase: calls `function(item)` for each item, in no set order, and ends in a barrier.
  template <std::invocable<item<rank>&> Function>
  HC_DETAIL_INLINE_FN void for_each_item(const Function& function, line here = line::of_call()) const {
    visit_items(function);
    end_phase(here);
  }

  /// A phase: calls `function()` once for the group, and ends in a barrier.
  template <std::invocable Function>
  HC_DETAIL_INLINE_FN void once(const Function& function, line here = line::of_call()) const {
    if (member_.position == 0) function();
    end_phase(here);
  }

  /// A value for each item, which starts as `initial`. Call it outside phases.
  template <detail::plain_value T>
  HC_FN hc::per_item<T, size> per_item(const T& initial = T()) const {
    return {initial, is_whole() ? size : 1};
  }

  /// The group's dynamic memory, uninitialised. `offset` is from `group_memory_layout`.
  template <detail::object T>
  HC_FN static T* group_memory(std::size_t offset = 0) {
    return detail::group_memory_at<T>(offset);
  }

 private:
  friend struct detail::group_access;

  HC_FN explicit group(const index<rank>& position) : id(position) {
    const index<rank> sizes(Sizes...);
    for (int d = 0; d < rank; ++d) origin[d] = id[d] * sizes[d];
  }

  HC_FN group(const detail::launch_shape& shape, const detail::work_item& only)
      : group(detail::reversed<index<rank>>(only.group)) {
    is_whole_ = false;
    local_ = detail::reversed<index<rank>>(only.local);
    member_ = detail::group_member(shape, only);
  }

  HC_FN bool is_whole() const { return !HC_DETAIL_DEVICE_PASS && is_whole_; }

  HC_DETAIL_INLINE_FN void end_phase(line here) const {
    if (!is_whole()) member_.wait(here);
  }

  template <class Function>
  HC_DETAIL_INLINE_FN void visit_items(const Function& function) const {
    if (!is_whole()) {
      item<rank> only(origin, local_, 0);  // NOLINT(misc-const-correctness)
      function(only);
      return;
    }
    constexpr index<rank> sizes(Sizes...);
    constexpr int columns = sizes[rank - 1];
    constexpr int rows = rank > 1 ? sizes[rank > 1 ? rank - 2 : 0] : 1;
    const index<rank> first = origin;
    const int end = detail::splittable_bound<columns>();
    HC_DETAIL_LOOP_OVER_ITEMS
    for (int z = 0; z < size / rows / columns; ++z) {
      HC_DETAIL_LOOP_OVER_ITEMS
      for (int y = 0; y < rows; ++y) {
        HC_DETAIL_LOOP_OVER_ITEMS
        for (int x = 0; x < end; ++x) {
          // NOLINTNEXTLINE(misc-const-correctness)
          item<rank> each(first, detail::reversed<index<rank>>({x, y, z}), (z * rows + y) * columns + x);
          function(each);
        }
      }
    }
  }

  bool is_whole_ = true;  ///< This call runs all the items, and not only `local_`.
  index<rank> local_;
  detail::group_member member_;
};

namespace detail {

struct group_access {
  template <class Group, class... Arguments>
  HC_FN static Group make(const Arguments&... arguments) {
    return Group(arguments...);
  }

  template <class Group>
  HC_FN static bool is_whole(const Group& items) {
    return items.is_whole();
  }

  template <class Group>
  HC_FN static group_member member(const Group& items) {
    return items.member_;
  }

  template <class PerItem>
  HC_FN static auto* data(PerItem& values) {
    return values.values_;
  }
};

}  // namespace detail
}  // namespace hc
