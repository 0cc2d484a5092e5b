#include "transfer/transfer_queues.hpp"

#include "queue/command.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hc::detail {
namespace {

/// Beyond this many queues that wait for unrelated commands, transfers share them all the same.
constexpr std::size_t most_waiting = 8;

/// A command's place in its queue. It holds no reference, so it keeps neither of them alive.
struct position {
  const queue* owner;
  std::optional<std::uint64_t> sequence;  ///< Empty if another thread is still giving it to its stream.

  /// Whether the other command is sure to have ended when this one has.
  bool implies(const position& other) const {
    return owner == other.owner && sequence && other.sequence && *sequence >= *other.sequence;
  }
};

struct lane {
  ref<queue> transfers;
  bool is_upload = false;
  std::vector<position> awaited = {};  ///< By the transfers since it was last idle.
  bool is_idle = false;                ///< As of the current choice.

  bool waits_only_for(const std::vector<position>& allowed) const {
    return std::ranges::all_of(awaited, [&](const position& each) {
      return std::ranges::any_of(allowed, [&](const position& other) { return other.implies(each); });
    });
  }
};

std::vector<position> unfinished_among(std::span<const dependency> hazards) {
  std::vector<position> found;
  for (const dependency& each : hazards) {
    if (each.earlier->is_ready()) continue;
    const auto& earlier = static_cast<const command&>(*each.earlier);
    found.push_back({&earlier.home(), std::nullopt});
    if (earlier.is_released()) found.back().sequence = earlier.in_stream.sequence;
  }
  return found;
}

class device_lanes {
 public:
  queue& choose(device& owner, bool is_upload, std::vector<position> awaited) {
    for (lane& each : lanes_) {
      const ref<command> last = each.transfers->last_released();
      each.is_idle = !last || last->is_ready();
      if (each.is_idle) each.awaited.clear();
    }
    const auto is_waiting = [](const lane& each) { return !each.awaited.empty(); };
    const bool is_full =
        !awaited.empty() && std::cmp_equal(std::ranges::count_if(lanes_, is_waiting), most_waiting);

    // Transfers in one direction take turns on the bus anyway, so they lose nothing by sharing a queue.
    auto chosen = std::ranges::find_if(lanes_, [&](const lane& each) {
      return !each.is_idle && each.is_upload == is_upload && each.waits_only_for(awaited) &&
             (!is_full || is_waiting(each));
    });
    if (chosen == lanes_.end() && is_full) return share_in_turn();
    if (chosen == lanes_.end()) chosen = std::ranges::find_if(lanes_, &lane::is_idle);
    if (chosen == lanes_.end()) {
      chosen = lanes_.insert(chosen, {make_ref<queue>(owner, owner.create_stream(priority_normal),
                                                      view_options{.timestamps = false})});
    }
    chosen->is_upload = is_upload;
    chosen->awaited = std::move(awaited);
    return *chosen->transfers;
  }

 private:
  /// The queue then waits for more than its record says, so no transfer counts on it until it is idle.
  queue& share_in_turn() {
    for (;;) {
      lane& next = lanes_[turn_++ % lanes_.size()];
      if (next.awaited.empty()) continue;
      next.awaited.front().sequence.reset();
      return *next.transfers;
    }
  }

  std::vector<lane> lanes_;
  std::size_t turn_ = 0;
};

}  // namespace

queue& lane_for(device& owner, bool is_upload, std::span<const dependency> hazards) {
  static auto& all = *new std::unordered_map<const device*, device_lanes>;
  return all[&owner].choose(owner, is_upload, unfinished_among(hazards));
}

}  // namespace hc::detail
