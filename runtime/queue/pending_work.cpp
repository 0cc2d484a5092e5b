#include "queue/pending_work.hpp"

#include "base/thread_context.hpp"

namespace hc::detail {

std::vector<queue_snapshot> pending_work::scan(std::optional<pending_free> freeing) {
  const std::uint64_t this_scan = idle_state::begin_scan();
  std::vector<queue_snapshot> busy;
  bool may_be_idle = this_thread_context.continuation == nullptr;
  // A free's later scans run on whichever thread has just finished some work.
  const node* const caller =
      freeing && freeing->later_steps != 0 ? nullptr : this_thread_context.continuation;
  for (const ref<queue>& each : queue::all()) {
    queue_snapshot earlier(*each, caller, freeing);
    if (freeing && earlier.has_host_work()) may_be_idle = false;
    if (earlier.next_unfinished()) busy.push_back(std::move(earlier));
  }
  if (busy.empty() && may_be_idle) idle_state::note_empty_scan(this_scan);
  return busy;
}

std::vector<queue_snapshot> pending_work::scan_streams() {
  std::vector<queue_snapshot> busy = scan();
  for (queue_snapshot& each : busy) each.drop_host_work();
  std::erase_if(busy, [](queue_snapshot& each) { return !each.next_unfinished(); });
  return busy;
}

}  // namespace hc::detail
