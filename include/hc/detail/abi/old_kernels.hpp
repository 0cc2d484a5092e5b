// What kernels that were written for HCC or C++ AMP need on the back ends that run on the host.
#pragma once

#include <hc/detail/abi/group_member.hpp>
#include <hc/detail/platform.hpp>

namespace hc::detail {

/// From now on, a kernel that may call an unknown function starts on fibers, so that the runtime knows which
/// item is running. A program calls it before `main` if it uses a function that needs this.
HC_API bool track_running_items() noexcept;

/// The running item's position in its group. Throws outside a kernel.
HC_API int running_position_on_host();

enum class item_coordinate : int { global, local, group };

/// Dimension 0 is the fastest. Throws outside a kernel.
HC_API int running_coordinate_on_host(item_coordinate kind, unsigned dimension);

/// Lets the other items run up to their next fence, as the lanes of a GPU in lockstep would have. Unlike a
/// barrier, it may be reached by only some of them.
HC_API void wait_at_fence_on_host(loop_link* loop, int position, source_line line);

/// Has a type of its own, so that to the optimiser its store changes none of a kernel's data.
enum class atomic_mark : int { unset, set };

/// Set once an item has used one of HC's atomic functions since its group's last barrier. It may then hold a
/// lock on which the others would spin, so fences do not wait.
extern HC_API __thread atomic_mark this_thread_atomic_mark __attribute__((tls_model("initial-exec")));

/// To ThreadSanitizer each item is a thread, but the items of a group share the mark and take turns.
__attribute__((no_sanitize_thread)) inline void set_atomic_mark() noexcept {
  this_thread_atomic_mark = atomic_mark::set;
}

}  // namespace hc::detail
