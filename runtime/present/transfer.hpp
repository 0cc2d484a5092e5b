// Copies present data, and keeps each pointer in it on its own side.
#pragma once

#include "present/staging.hpp"
#include "present/transaction.hpp"

#include <array>
#include <vector>

namespace hc::detail::present {

/// Data is packed in this order, so that what goes in is one run, and what goes out another.
inline constexpr std::array packing_order = {direction::in, direction::inout, direction::out,
                                             direction::none};

/// Ranges that go one way together. It is made and run within one transaction, and lets go of the lock to
/// run.
class transfer {
 public:
  /// Of those `uses` that go that way and that `is_chosen` accepts.
  template <class Choose>
  transfer(transaction& call, direction way, std::span<const use> uses, const Choose& is_chosen)
      : call_(call), way_(way) {
    pieces_.reserve(uses.size());
    // Those that go both ways lie between the others.
    const direction first = way == direction::in ? direction::in : direction::inout;
    bool has_second = false;
    for (const use& each : uses) {
      if (each.way == first && is_chosen(each)) add(each);
      has_second = has_second || (each.way != first && goes(each.way, way));
    }
    for (const use& each : has_second ? uses : uses.first(0)) {
      if (each.way != first && goes(each.way, way) && is_chosen(each)) add(each);
    }
  }

  bool is_empty() const noexcept { return is_empty_; }

  /// Gives the pointers that the host has changed their new targets.
  void follow_host();

  /// A download waits for the queue, on `cpu` too.
  void run();

 private:
  void add(const use& range);
  void upload();
  void download();

  transaction& call_;
  const direction way_;
  bool is_empty_ = true;
  long_vector<piece> pieces_;
  long_vector<attachment*> pointers_;  ///< Those that overlap each piece, in turn.
};

/// A new value for the device's copy of a pointer.
struct pointer_write {
  const entry* parent;
  address slot;  ///< On the host.
  address value;
};

void write_pointers(transaction& call, const std::vector<pointer_write>& writes);

/// Lets go of the lock until all that is in the queue has ended.
void wait_for_queue(transaction& call);

}  // namespace hc::detail::present
