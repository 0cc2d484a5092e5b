#include "coherence/coherence.hpp"

#include "device/data_loss.hpp"
#include "future/access.hpp"
#include "transfer/transfer_queues.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

void append(run_list& runs, byte_range next) {
  if (next.size() == 0) return;
  if (!runs.empty() && runs.back().end == next.begin) {
    runs.back().end = next.end;
  } else {
    runs.push_back(next);
  }
}

/// Runs of one length at one distance become the rows of one copy.
std::vector<copy_work> copies_of(const replica& from, const replica& to, run_span runs) {
  std::vector<copy_work> copies;
  std::size_t previous = 0;
  for (const byte_range run : runs) {
    const std::size_t pitch = run.begin - std::exchange(previous, run.begin);
    copy_work* const last = copies.empty() ? nullptr : &copies.back();
    if (last != nullptr && last->bytes == run.size() && (last->rows == 1 || last->source_pitch == pitch)) {
      last->source_pitch = last->destination_pitch = pitch;
      ++last->rows;
    } else {
      copies.push_back({from.address_of(run.begin), to.address_of(run.begin), run.size()});
    }
  }
  return copies;
}

/// A transfer is bound from the start.
class transfer_use final : public data_use {
 public:
  transfer_use(replica& from, replica& to, run_span runs, copy_cause cause)
      : copies(copies_of(from, to, runs)),
        alive_(&from.owner),
        from_(from),
        to_(to),
        origin_(origin_of_copy(from, to, cause)) {
    find_hazards(from, runs, true, false, hazards_);
    find_hazards(to, runs, false, true, hazards_);
    remove_duplicates(hazards_);
    from.add_users(1);
    to.add_users(1);
  }
  transfer_use(const transfer_use&) = delete;
  transfer_use& operator=(const transfer_use&) = delete;
  ~transfer_use() override {
    from_.add_users(-1);
    to_.add_users(-1);
  }

  lifetime bind(command& user) noexcept override {
    for (const hazard& each : hazards_) user.add_dependency(*each.earlier, each.carries_failure);
    return lifetime::until_finished;
  }
  std::span<const hazard> hazards() const noexcept { return hazards_; }
  const profile::implicit_copy* origin() const noexcept override { return origin_.get(); }

  const std::vector<copy_work> copies;

 private:
  ref<storage> alive_;
  replica& from_;
  replica& to_;
  hazard_list hazards_;
  std::unique_ptr<profile::implicit_copy> origin_;
};

void transfer(replica& from, replica& to, run_span runs, copy_cause cause) {
  if (runs.empty()) return;
  auto use = std::make_unique<transfer_use>(from, to, runs, cause);
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): at most one of the two is the host's.
  std::vector<dependency> awaited;
  for (const hazard& each : use->hazards()) awaited.push_back({each.earlier, false});
  queue& lane = lane_for(to.place != nullptr ? *to.place : *from.place, to.place != nullptr, awaited);
  const command_request request = copy_request(use->copies, from.place, to.place);
  const completion_future copied = submit(lane, {}, request, std::move(use));

  node& mover = *access::node_of(copied);
  const failure_ptr refusal = refusal_of(copied);
  for (const byte_range run : runs) {
    from.state.update(run, [&](run_state& state) { state.add_reader(mover); });
    to.state.update(run, [&](run_state& state) {
      state.is_valid = !refusal;
      state.set_writer(mover);
    });
  }
  // The data stays where it is, and nothing goes on as if it had moved.
  deliver_if(refusal);
}

/// With no other copy, the host's older contents count again, with the failure that caused it.
void fall_back_on_host(storage& data, byte_range orphaned, const ref<node>& cause) {
  data.host.state.update(orphaned, [&](run_state& state) {
    state.is_valid = true;
    if (ref<node> earlier = std::exchange(state.writer, cause->failed()->delivered.load() ? nullptr : cause))
      state.readers.push_back(std::move(earlier));
  });
}

/// Lets no garbage count as valid. It stays only where the host has never had a copy.
void abandon_lost(replica& suspect, run_span runs) {
  std::vector<std::pair<byte_range, ref<node>>> lost;
  for (const byte_range run : runs) {
    suspect.state.visit(run, [&](byte_range part, const run_state& state) {
      if (state.is_lost()) lost.emplace_back(part, state.writer);
    });
  }
  storage& data = suspect.owner;
  for (const auto& [part, writer] : lost) {
    run_list orphaned = {part};
    data.for_each_replica([&](const replica& other) {
      if (&other != &suspect) orphaned = select(other, orphaned, false);
    });
    if (!orphaned.empty() && data.host.data == nullptr) continue;
    invalidate(suspect, {&part, 1});
    for (const byte_range each : orphaned) fall_back_on_host(data, each, writer);
  }
}

}  // namespace

run_list select(const replica& where, run_span runs, bool valid) {
  run_list chosen;
  for (const byte_range run : runs) {
    std::size_t stale_from = run.begin;
    where.state.visit(run, [&](byte_range part, const run_state& state) {
      if (!state.is_valid) return;
      append(chosen, valid ? part : byte_range{stale_from, part.begin});
      stale_from = part.end;
    });
    if (!valid) append(chosen, {stale_from, run.end});
  }
  return chosen;
}

void make_valid(replica& target, run_span runs, copy_cause cause) {
  if (data_loss::has_happened.load())
    target.owner.for_each_replica([&](replica& each) { abandon_lost(each, runs); });
  if (target.place == nullptr && target.owner.devices.empty()) return;
  run_list stale = select(target, runs, false);
  target.owner.for_each_replica([&](replica& source) {
    if (stale.empty() || &source == &target) return;
    const run_list available = select(source, stale, true);
    if (needs_host_between(source.place, target.place)) {
      transfer(source, target.owner.host, available, cause);
      transfer(target.owner.host, target, available, cause);
    } else {
      transfer(source, target, available, cause);
    }
    if (!available.empty()) stale = select(target, stale, false);
  });
}

void find_hazards(const replica& where, run_span runs, bool reads, bool writes, hazard_list& found) {
  for (const byte_range run : runs) {
    where.state.visit(run, [&](byte_range /*part*/, const run_state& state) {
      const bool takes_data = reads && state.is_valid;
      // One command often wrote several of the views, and counting it again would be costly.
      const bool is_listed =
          !found.empty() && found.back().earlier == state.writer && found.back().carries_failure;
      if (state.writer && !is_listed && (!state.writer->is_ready() || (takes_data && state.failure()))) {
        found.push_back({state.writer, takes_data});
      }
      for (const ref<node>& reader : state.readers) {
        if (writes && !reader->is_ready()) found.push_back({reader, false});
      }
    });
  }
}

void remove_duplicates(hazard_list& found) {
  const auto identity = [](const hazard& each) { return each.earlier.get(); };
  std::ranges::sort(found, {},
                    [](const hazard& each) { return std::pair(each.earlier.get(), !each.carries_failure); });
  found.erase(std::ranges::unique(found, {}, identity).begin(), found.end());
}

void invalidate(replica& where, run_span runs) {
  for (const byte_range run : runs) {
    where.state.update(run, [](run_state& state) {
      state.is_valid = false;
      state.prune();
    });
  }
}

void invalidate_others(replica& kept, run_span runs) {
  kept.owner.for_each_replica([&](replica& other) {
    if (&other != &kept) invalidate(other, runs);
  });
}

}  // namespace hc::detail
