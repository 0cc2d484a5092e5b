// The pass `split-regions`, which cuts an item function at its sync points.
#pragma once

#include "exchanges.hpp"
#include "sync_points.hpp"

namespace hc::compiler {

/// Carries a uniform value across one sync point.
struct uniform_slot {
  GlobalVariable* saved;     ///< Arriving items store it here.
  GlobalVariable* restored;  ///< The scheduler copies it here when it releases them.
};

/// All that an item can run from the start of the kernel, or from one sync point, until it waits or returns.
struct region {
  Function* item = nullptr;
  attendance present = attendance::everyone;
  bool follows_barrier = false;
  std::optional<exchange> exchanged;
  std::vector<uniform_slot> slots;

  GlobalVariable* has_waiters = nullptr;  ///< Each item that arrives at its sync point sets this flag.
  std::uint16_t state = 0;                ///< Of an item that waits there, unless everyone does.

  SmallVector<unsigned> successors;  ///< The regions that may follow, in order.
  bool may_return = false;
  bool changes_states = false;
};

struct split_kernel {
  std::vector<region> regions;  ///< The first one starts the kernel.
  bool are_items_in_step = true;

  /// Where each item waits, as an even number of 16 bits, or zero if it has returned. Null if all items
  /// always wait together.
  GlobalVariable* states = nullptr;
};

/// Consumes the function.
split_kernel split_regions(toolkit& tools, const kernel_request& request, Function& item,
                           const exchange_map& exchanges);

}  // namespace hc::compiler
