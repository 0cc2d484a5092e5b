#include "coherence/fetch.hpp"

#include "coherence/plan.hpp"
#include "device/data_loss.hpp"
#include "future/access.hpp"
#include "transfer/copy_command.hpp"
#include "transfer/transfer_queues.hpp"

namespace hc::detail {
namespace {

class transfer_use final : public data_use {
 public:
  transfer_use(const planned_transfer& planned, copy_cause cause)
      : copies(planned.copies()),
        planned_(planned),
        origin_(origin_of_copy(*planned.from, *planned.to, cause)) {}

  /// A transfer that cannot be recorded must not run, because nothing would wait for it.
  bool try_bind(command& user) noexcept override {
    try {
      user.dependencies_to_bind() = planned_.dependencies;
      planned_.record(user);
    } catch (const std::bad_alloc&) {
      user.cancel_with(current_failure());
    }
    return true;
  }
  const profile::implicit_copy* origin() const noexcept override { return origin_.get(); }

  const copy_list copies;

 private:
  const planned_transfer& planned_;  ///< Until it is bound.
  std::unique_ptr<profile::implicit_copy> origin_;
};

/// The part of the region whose writer passes the test.
region written_by(const replica& copy, const region& where, const std::predicate<node&> auto& test) {
  region found = {where.space};
  copy.state.writers().visit(where, [&](const byte_box& part, const ref<node>& writer) {
    if (writer && test(*writer)) found.boxes.push_back(part);
  });
  return found;
}

/// Lets no lost data count as valid. With no other copy, the host's older contents count again, and carry the
/// failure. Lost data stays only where the host has never had a copy.
void abandon_lost(replica& suspect, byte_range hull, const region& where) {
  storage& data = suspect.owner;
  std::vector<std::pair<region, ref<node>>> lost;
  suspect.state.writers().visit(where, [&](const byte_box& part, const ref<node>& writer) {
    if (writer && writer->is_ready() && writer->has_lost_data())
      lost.emplace_back(suspect.state.validity().select({where.space, {part}}, true), writer);
  });
  for (const auto& [part, writer] : lost) {
    region orphaned = part;
    data.for_each_replica(hull, [&](const replica& other) {
      if (&other != &suspect) orphaned = other.state.validity().select(orphaned, false);
    });
    if (!orphaned.is_empty() && data.host.data.load() == nullptr) continue;
    suspect.state.invalidate(part);
    data.host.state.validate(orphaned);
    data.host.state.blame(orphaned, writer->failed()->delivered.load() ? nullptr : writer.get());
  }
}

std::vector<planned_transfer> plan_sound_fetch(replica& target, const footprint& part, const region& where) {
  if (data_loss::has_happened.load())
    target.owner.for_each_replica(part.hull(),
                                  [&](replica& each) { abandon_lost(each, part.hull(), where); });
  return plan_fetch(target, part, where);
}

/// For calls of a driver. Releases the lock for as long as it lives.
class unlocked_scope {
 public:
  explicit unlocked_scope(record_guard& guard) : guard_(guard) { guard.unlock(); }
  unlocked_scope(const unlocked_scope&) = delete;
  unlocked_scope& operator=(const unlocked_scope&) = delete;
  ~unlocked_scope() { guard_.lock(); }

 private:
  record_guard& guard_;
  const profile::bookkeeping_clock::pause in_driver_;
};

/// Puts the transfers in their streams and in the state, and then gives them to the driver. If a transfer
/// needs a new queue, it opens that one instead, and leaves the rest to the next plan.
void commit(record_guard& guard, replica& target, const footprint& part,
            std::span<const planned_transfer> plan, copy_cause cause, std::vector<ref<node>>* queued) {
  std::vector<std::pair<replica*, completion_future>> submitted;
  submitted.reserve(plan.size());
  device* lacks_queue = nullptr;
  for (const planned_transfer& each : plan) {
    device& mover = each.to->place != nullptr ? *each.to->place : *each.from->place;
    const transfer_queue chosen = choose_transfer_queue(mover, each.to->place != nullptr, each.dependencies);
    if (chosen.transfers == nullptr) {
      lacks_queue = &mover;
      break;
    }
    auto use = std::make_unique<transfer_use>(each, cause);
    const command_request request =
        copy_request({use->copies.data(), use->copies.size()}, each.from->place, each.to->place);
    submitted.emplace_back(each.to, submit_unissued(*chosen.transfers, request, std::move(use)));
  }
  {
    const unlocked_scope driver_calls(guard);
    for (const auto& [to, copied] : submitted) command::of(*access::node_of(copied))->target().issue();
  }

  failure_ptr first_refusal;
  for (const auto& [to, copied] : submitted) {
    const failure_ptr refusal = refusal_of(copied);
    if (!refusal) continue;
    const auto is_refused = [&](const node& writer) { return &writer == access::node_of(copied); };
    to->state.invalidate(written_by(*to, target.owner.region_of(part), is_refused));
    if (!first_refusal) first_refusal = refusal;
  }
  deliver_if(first_refusal);
  if (queued != nullptr) {
    for (const auto& [to, copied] : submitted) queued->emplace_back(access::node_of(copied));
  }
  if (lacks_queue == nullptr) return;
  const unlocked_scope driver_calls(guard);
  open_transfer_queue(*lacks_queue);
}

}  // namespace

bool needs_fetch(replica& target, const footprint& part, const region& where) {
  const bool has_nothing_to_get = target.owner.devices.is_empty() || target.state.validity().is_all(true);
  if (has_nothing_to_get && !data_loss::has_happened.load()) return false;
  return !plan_sound_fetch(target, part, where).empty();
}

region fetch(record_guard& guard, replica& target, const footprint& part, copy_cause cause,
             std::vector<ref<node>>* queued) {
  for (;;) {
    target.owner.adapt_to(part);
    region where = target.owner.region_of(part);
    const std::vector<planned_transfer> plan = plan_sound_fetch(target, part, where);
    if (plan.empty()) return where;
    commit(guard, target, part, plan, cause, queued);
  }
}

}  // namespace hc::detail
