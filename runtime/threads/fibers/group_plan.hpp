// What a back end tells the fibers about a launch, and what it can learn of their items.
#pragma once

#include "base/floating_point_mode.hpp"

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/abi/group_member.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace hc::detail {

using triple = std::array<std::int64_t, 3>;

enum class item_state : std::uint8_t { unstarted, at_barrier, at_wavefront, at_fence, returned };

/// The C++ ABI's `__cxa_eh_globals`: the exceptions that a thread, or here an item, is throwing or handling.
struct exception_state {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

/// One item of the running group. An observer may read its state, position and line.
struct alignas(64) group_item {
  // A direct switch touches only this first cache line.
  void* context = nullptr;
  item_state state = item_state::returned;  ///< While it runs, `at_barrier`.
  bool has_exceptions = false;
  bool has_own_mode = false;
  int position = 0;
  int local[3] = {};
  int source_lane = 0;
  std::uint64_t offered_word = 0;
  lane_exchange received = {};
  void* spare = nullptr;  ///< Takes the context that a kernel stores when nobody will resume it.

  source_line line = {};  ///< Where it waits. Kept only at a fence, and for an observer.
  const void* stack_bottom = nullptr;
  std::size_t stack_bytes = 0;
  void* fake_stack = nullptr;
  exception_state exceptions;
  floating_point_mode mode;
};

/// A turn is an item's run up to its next wait. In a lap, each item that can go on takes one turn.
class group_observer {
 public:
  /// May reorder the lap, unless it follows an old kernel's fence, after which lanes go on in their order.
  virtual void lap_begins(std::span<group_item*> lap, bool follows_fence) noexcept = 0;
  virtual void turn_begins(const group_item& item) noexcept = 0;
  /// The turn that has just begun follows a wavefront's barrier, which unlike a shuffle orders memory.
  virtual void wavefront_barrier_passed() noexcept = 0;
  virtual void turn_ended(const group_item& item) noexcept = 0;
  /// `items` are all of the group's, by position.
  virtual void lap_ended(std::span<group_item* const> items) noexcept = 0;

 protected:
  ~group_observer() = default;
};

struct group_plan {
  item_entry run_item;
  const void* body;
  const launch_shape* shape;
  int wavefront_size;
  group_observer* observer = nullptr;
  /// A ThreadSanitizer fiber for each position, or none. Only barriers then order the items.
  void* const* race_contexts = nullptr;
};

}  // namespace hc::detail
