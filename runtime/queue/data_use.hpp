// What a command knows of the views that it uses. The memory layer supplies the rest.
#pragma once

#include "future/node.hpp"

#include <hc/detail/abi/erased.hpp>

#include <memory>
#include <span>

namespace hc::detail {

class command;
class device;

/// A command, of any back end, that used the same bytes and must end first.
struct hazard {
  ref<node> earlier;
  bool carries_failure;  ///< It wrote what is now read.
};

/// Keeps the command's data alive and in place. It dies just before the command becomes ready.
class data_use {
 public:
  virtual ~data_use() = default;

  /// The command is being held back, and will be bound later.
  virtual void hold(command& user) noexcept = 0;

  /// The command is about to enter its stream: queues the transfers that it needs, and finds its hazards.
  /// Does not wait.
  virtual void bind(command& user) noexcept = 0;

  /// The command is about to run on `checked`.
  virtual void begin_on_checked() const noexcept {}

  /// Fixed once it is bound.
  virtual std::span<const hazard> hazards() const noexcept = 0;

  /// Null unless the command is an implicit copy, made while the profiler was on.
  virtual const profile::implicit_copy* origin() const noexcept { return nullptr; }
};

/// If so, even a kernel that is trivially copyable may use data.
bool are_array_references_allowed() noexcept;

/// Copies a kernel's body to `to`, with its views pointing into memory that `target` reaches. Null if it
/// holds none. May wait for room, and throws with nothing left in `to`.
std::unique_ptr<data_use> copy_binding_views(const erased_type& body, const void* from, void* to,
                                             device& target);

}  // namespace hc::detail
