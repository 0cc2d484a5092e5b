// What a command knows of the data that it uses. The layers above supply the rest.
#pragma once

#include "device/device.hpp"
#include "profile/record.hpp"

#include <hc/detail/abi/erased.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace hc::detail {

class command;

/// It dies just before the command becomes ready, or once it is bound if it is not needed later.
class data_use {
 public:
  virtual ~data_use() = default;

  /// The command is being held back, and will be bound later.
  virtual void hold(command& /*user*/) noexcept {}

  /// The command is about to enter its stream: gives it its dependencies. Returns false, and changes nothing,
  /// if `fetch` has to come first. It neither waits nor calls a driver.
  virtual bool try_bind(command& /*user*/) noexcept { return true; }

  /// Queues the transfers that the command needs. It calls drivers, so the caller holds no lock.
  virtual void fetch(command& /*user*/) noexcept {}

  virtual bool is_needed_after_binding() const noexcept { return true; }

  /// See `operation::has_unaliased_views`.
  virtual bool are_unaliased(std::span<const std::byte> /*kernel*/) const noexcept { return false; }

  /// See `operation::note_kernel_start`.
  virtual void note_kernel_start() noexcept {}

  /// Null unless the command is an implicit copy, made while the profiler was on.
  virtual const profile::implicit_copy* origin() const noexcept { return nullptr; }
};

/// Builds a command's payload in `to`, with its views pointing into memory that `target` reaches. Returns
/// null if it holds none. May wait for room, and throws with nothing left in `to`.
using view_binder = std::unique_ptr<data_use> (*)(const erased_type& payload, void* from, void* to,
                                                  device& target);

}  // namespace hc::detail
