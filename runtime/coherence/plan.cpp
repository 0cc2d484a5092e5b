#include "coherence/plan.hpp"

#include "transfer/copy_command.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

/// Cuts pieces at the rows of a packed replica, so that each has constant strides there too.
std::vector<footprint> cut_for(const replica& packed, std::vector<footprint> pieces) {
  const footprint& window = packed.window;
  const index_space flat(window.hull().size());
  const index_space own = flat.with_strides_of(window).value_or(flat);
  box_list boxes;
  for (footprint& each : pieces) {
    each.offset -= window.offset;
    own.cover(each, boxes);
  }
  pieces.clear();
  for (const byte_box& each : boxes) pieces.emplace_back(own.footprint_of(each)).offset += window.offset;
  return pieces;
}

planned_transfer plan_transfer(replica& from, replica& to, region where, std::vector<footprint> pieces) {
  planned_transfer planned = {&from, &to, std::move(where), std::move(pieces)};
  from.state.find_dependencies(planned.where, {.reads = true}, planned.dependencies);
  to.state.find_dependencies(planned.where, {.writes = true}, planned.dependencies);
  remove_duplicates(planned.dependencies);
  return planned;
}

}  // namespace

copy_list planned_transfer::copies() const {
  const replica& other = from->is_packed() ? *from : *to;
  copy_list all;
  for (const footprint& piece : other.is_packed() ? cut_for(other, pieces) : pieces) {
    copy_axes axes;
    for (const auto [count, stride] : piece.axes) {
      if (count > 1)
        axes.push_back({count, from->stride_of(piece.offset, stride), to->stride_of(piece.offset, stride)});
    }
    append_copies(from->address_of(piece.offset), to->address_of(piece.offset), std::move(axes), all);
  }
  return all;
}

void planned_transfer::record(node& command) const {
  from->state.add_reader(where, command);
  to->state.set_writer(where, &command);
  to->state.validate(where);
}

std::vector<planned_transfer> plan_fetch(replica& target, const footprint& part, const region& where) {
  storage& data = target.owner;
  std::vector<planned_transfer> plan;
  if (data.devices.is_empty() || !target.state.validity().contains(where, false)) return plan;

  region stale = target.state.validity().select(where, false);
  const auto take_from = [&](replica& source) {
    const box_map<bool>& valid = source.state.validity();
    if (!valid.contains(stale, true)) return;
    region available = valid.select(stale, true);
    stale = valid.select(stale, false);

    // The view's own shape needs the fewest copies, whatever the index space is.
    std::vector<footprint> pieces = {part};
    if (available.boxes != where.boxes || !part.is_nested()) {
      pieces.clear();
      for (const byte_box& each : available.boxes) pieces.push_back(where.space->footprint_of(each));
    }
    const bool goes_to_host =
        needs_host_between(source.place, target.place) || (source.is_packed() && target.is_packed());
    plan.push_back(
        plan_transfer(source, goes_to_host ? data.host : target, std::move(available), std::move(pieces)));
  };
  // A copy within the device is the cheapest.
  data.devices.for_each_near(part.hull(), [&](replica& source) {
    if (source.place == target.place && !source.is_packed()) take_from(source);
  });
  data.for_each_replica(part.hull(), take_from);
  return plan;
}

}  // namespace hc::detail
