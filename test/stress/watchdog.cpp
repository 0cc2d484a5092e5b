#include "base/text.hpp"
#include "queue/pending_work.hpp"
#include "stress.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace stress {
namespace {

using namespace hc::detail;

constinit std::atomic<bool> has_progressed = false;

std::string describe_node(const node& work) {
  if (work.type() == node::kind::continuation) return "a host continuation";
  if (work.type() == node::kind::deallocation) return "a deferred free";
  if (work.type() != node::kind::command) return "work outside the streams";
  const auto& pending = static_cast<const command&>(work);
  return pending.action() + (pending.is_released() ? "" : ", held back");
}

std::string describe_pending_work() {
  std::string lines;
  for (const queue_snapshot& busy : pending_work::scan()) {
    queue& owner = busy.source();
    lines += text("\n  queue ", &owner, " on ", owner.accelerator().info().name, ":");
    if (const ref<command> last = owner.last_released()) {
      lines += text(" ", last->in_stream.sequence - owner.finished_sequence.load(), " in its stream, up to ",
                    describe_node(*last), ";");
    }
    if (const ref<node> oldest = owner.pending().oldest_up_to(UINT64_MAX))
      lines += " first on the host is " + describe_node(*oldest);
  }
  return lines.empty() ? " nothing" : lines;
}

}  // namespace

void note_progress() { has_progressed.store(true, std::memory_order_relaxed); }

void start_watchdog() {
  std::thread([] {
    do {
      std::this_thread::sleep_for(std::chrono::minutes(1));
    } while (has_progressed.exchange(false, std::memory_order_relaxed));
    // In case the look itself meets a lock that is stuck.
    alarm(10);
    fail("no progress for a minute. Pending:" + describe_pending_work());
  }).detach();
}

}  // namespace stress
