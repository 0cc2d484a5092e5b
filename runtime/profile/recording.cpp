#include "profile/recording.hpp"

#include "profile/implicit_copy.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace hc::detail::profile {

/// A reserve of this size costs only address space until it is used. Growing by steps would touch twice the
/// memory, and move each record.
recording::recording(std::size_t capacity) : capacity_(capacity) {
  constexpr std::size_t most_reserved = 65536;
  ring_.reserve(std::min(capacity, most_reserved));
}

profile_record& recording::next_slot() {
  if (ring_.size() < capacity_) return ring_.emplace_back();
  ++dropped_;
  return ring_[std::exchange(oldest_, oldest_ + 1 < capacity_ ? oldest_ + 1 : 0)];
}

/// Member by member, so that a slot's memory is used again.
void recording::add(const record& finished, std::uint64_t id) {
  profile_record& slot = next_slot();
  slot.id = id;
  slot.kind = finished.kind;
  slot.outcome = finished.outcome;
  slot.track = finished.place.row;
  finished.title.write_to(slot.name);
  slot.accelerator = finished.accelerator;
  slot.submit_tick = static_cast<std::uint64_t>(finished.submitted);
  slot.begin_tick = static_cast<std::uint64_t>(finished.place.begin);
  slot.end_tick = static_cast<std::uint64_t>(finished.place.end);
  slot.bytes = finished.bytes;
  slot.after.clear();
  for (const position& source : finished.sources) {
    if (source.id != 0) slot.after.push_back(source.id);
  }
  slot.view.clear();
  slot.cause.clear();
  if (finished.origin == nullptr) return;
  const subject& view = *finished.origin->view;
  slot.view = view.name.empty() ? "view " + std::to_string(view.number) : view.name;
  slot.cause = finished.origin->cause;
}

std::vector<profile_record> recording::take() {
  std::vector<profile_record> taken;
  taken.reserve(ring_.size());
  const auto oldest = ring_.begin() + static_cast<std::ptrdiff_t>(std::exchange(oldest_, 0));
  std::move(oldest, ring_.end(), std::back_inserter(taken));
  std::move(ring_.begin(), oldest, std::back_inserter(taken));
  ring_.clear();
  return taken;
}

}  // namespace hc::detail::profile
