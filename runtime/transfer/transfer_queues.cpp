#include "transfer/transfer_queues.hpp"

#include "future/outside_wait.hpp"
#include "queue/command.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hc::detail {
namespace {

/// Beyond this many queues that wait for unrelated commands, transfers share them, if that is safe.
constexpr std::size_t most_waiting = 8;

/// A command's place in its queue. It holds no reference, so it keeps neither of them alive.
struct position {
  const void* owner;
  std::optional<std::uint64_t> sequence;  ///< Empty unless it is in a stream.

  /// Whether the other command is sure to have ended when this one has.
  bool implies(const position& other) const {
    return owner == other.owner && sequence && other.sequence && *sequence >= *other.sequence;
  }
};

struct queue_record {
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

std::vector<position> unfinished_among(const dependency_list& earlier) {
  std::vector<position> found;
  for (const dependency& each : earlier) {
    if (each.earlier->is_ready()) continue;
    found.push_back({&node_of(*each.earlier).owner(), std::nullopt});
    if (const command* const source = command::of(*each.earlier); source != nullptr && source->is_released())
      found.back().sequence = source->in_stream.sequence;
  }
  return found;
}

class device_queues {
 public:
  static device_queues& of(const device& owner) {
    static std::mutex& mutex = *new std::mutex;
    static auto& all = *new std::unordered_map<const device*, device_queues>;
    const std::lock_guard guard(mutex);
    return all[&owner];
  }

  void add(ref<queue> opened) { queues_.push_back({std::move(opened)}); }

  queue* choose(bool is_upload, std::vector<position> awaited) {
    for (queue_record& each : queues_) {
      const ref<command> last = each.transfers->last_released();
      each.is_idle = !last || last->is_ready();
      if (each.is_idle) each.awaited.clear();
    }
    const auto is_waiting = [](const queue_record& each) { return !each.awaited.empty(); };
    const bool is_full = !awaited.empty() && !outside_wait::is_possible() &&
                         std::cmp_greater_equal(std::ranges::count_if(queues_, is_waiting), most_waiting);

    // Transfers in one direction take turns on the bus anyway, so they lose nothing by sharing a queue.
    auto chosen = std::ranges::find_if(queues_, [&](const queue_record& each) {
      return !each.is_idle && each.is_upload == is_upload && each.waits_only_for(awaited) &&
             (!is_full || is_waiting(each));
    });
    if (chosen == queues_.end() && is_full) return share_in_turn();
    if (chosen == queues_.end()) chosen = std::ranges::find_if(queues_, &queue_record::is_idle);
    if (chosen == queues_.end()) return nullptr;
    chosen->is_upload = is_upload;
    chosen->awaited = std::move(awaited);
    return chosen->transfers.get();
  }

  std::mutex mutex;

 private:
  /// The queue then waits for more than its record says, so no transfer counts on it until it is idle.
  queue* share_in_turn() {
    for (;;) {
      queue_record& next = queues_[turn_++ % queues_.size()];
      if (next.awaited.empty()) continue;
      next.awaited.front().sequence.reset();
      return next.transfers.get();
    }
  }

  std::vector<queue_record> queues_;
  std::size_t turn_ = 0;
};

}  // namespace

transfer_queue choose_transfer_queue(device& owner, bool is_upload, const dependency_list& earlier) {
  device_queues& own = device_queues::of(owner);
  std::unique_lock guard(own.mutex);
  return {own.choose(is_upload, unfinished_among(earlier)), std::move(guard)};
}

void open_transfer_queue(device& owner) {
  ref<queue> opened =
      make_ref<queue>(owner, owner.create_stream(priority_normal), view_options{.timestamps = false});
  device_queues& own = device_queues::of(owner);
  const std::lock_guard guard(own.mutex);
  own.add(std::move(opened));
}

}  // namespace hc::detail
