#include "coherence/held_back_warning.hpp"

#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "base/warning.hpp"

namespace hc::detail {
namespace {

std::vector<held_back_write> held_back_writes_of(const storage& data) {
  const std::lock_guard guard(data.lock);
  return data.held_back_writes;
}

}  // namespace

void warn_of_held_back_writer(storage& data, const footprint& part, std::string_view user) {
  // A continuation may be what the command is waiting for, and its access is then meant to come first.
  if (this_thread_context.continuation != nullptr) return;
  for (const held_back_write& each : held_back_writes_of(data)) {
    if (!data.may_overlap(each.bytes, part)) continue;
    warn_once(
        text("held back ", each.command),
        text(user, " uses a view while the ", each.command,
             ", which writes it, is held back behind a continuation, a promise or a command of another "
             "accelerator, such as a copy on cpu. The access does not wait for that command, and sees the "
             "earlier values. Wait for the command's future first, or do the earlier step in "
             "queue.host_task, which holds nothing back"));
    return;
  }
}

}  // namespace hc::detail
