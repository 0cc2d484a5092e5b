#include "future/manual_node.hpp"

#include "base/thread_context.hpp"
#include "future/work_owner.hpp"
#include "profile/profiler.hpp"

namespace hc::detail {

void manual_node::list_as_pending() noexcept {
  owner().pending().add(*this);
  owner().note_submission();
}

void manual_node::complete(time_span times, const failure_ptr& failed,
                           const profile::record* record) noexcept {
  const bookkeeping_scope no_waiting;
  notify(publish(times, failed, record));
  release();
}

listener* manual_node::publish(time_span times, const failure_ptr& failed,
                               const profile::record* record) noexcept {
  const bookkeeping_scope no_waiting;
  times_ = times;
  set_failure(failed);
  if (record != nullptr && profile::is_on()) {
    profile::record whole = *record;
    track_ = record->place.row;
    whole.place = trace_position();
    if (has_failed() && whole.outcome == profile::outcome::done) whole.outcome = profile::outcome::failed;
    record_id_ = profile::add(whole);
  }
  return become_ready();
}

}  // namespace hc::detail
