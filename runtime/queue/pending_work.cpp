#include "queue/pending_work.hpp"

#include "base/thread_context.hpp"
#include "future/wait_cycle.hpp"

#include <algorithm>
#include <iterator>

namespace hc::detail {

namespace {

std::vector<queue_snapshot> snapshots_of(const busy_owners& candidates,
                                         const std::optional<pending_free>& freeing) {
  // A free's later scans run on whichever thread has just finished some work.
  const node* const caller =
      freeing && freeing->later_steps != 0 ? nullptr : this_thread_context.continuation;
  std::vector<queue_snapshot> busy;
  for (const ref<work_owner>& each : candidates.found()) {
    queue_snapshot earlier(static_cast<queue&>(*each), caller, freeing);
    if (earlier.was_idle()) {
      candidates.note_idle(*each);
    } else if (earlier.next_unfinished()) {
      busy.push_back(std::move(earlier));
    }
  }
  return busy;
}

}  // namespace

std::vector<queue_snapshot> pending_work::scan(std::optional<pending_free> freeing) {
  const busy_owners candidates;
  std::vector<queue_snapshot> busy = snapshots_of(candidates, freeing);
  // A continuation may have ended during the scan, and left a command on a queue that the scan had passed.
  if (freeing && candidates.has_news()) std::ranges::move(scan_streams(freeing), std::back_inserter(busy));
  return busy;
}

std::vector<queue_snapshot> pending_work::scan_streams(std::optional<pending_free> freeing) {
  std::vector<queue_snapshot> busy = snapshots_of(busy_owners(), freeing);
  for (queue_snapshot& each : busy) each.drop_host_work();
  std::erase_if(busy, [](queue_snapshot& each) { return !each.next_unfinished(); });
  return busy;
}

bool pending_work::drain(const wait_options& how) {
  while (!busy_owners::is_empty()) {
    for (queue_snapshot& busy : scan()) {
      if (!busy.wait(how)) return false;
    }
  }
  return true;
}

std::vector<ref<node>> pending_work::blocking_promises() {
  if (!scan_streams().empty()) return {};
  std::vector<ref<node>> host_work;
  for (const queue_snapshot& busy : scan())
    std::ranges::move(busy.source().pending().entries(), std::back_inserter(host_work));
  // A deferred free only follows the rest.
  std::erase_if(host_work, [](const ref<node>& each) { return each->type() == node::kind::deallocation; });
  return promises_that_block_all(std::move(host_work));
}

}  // namespace hc::detail
