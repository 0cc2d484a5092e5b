#include "backends/checked/group_memory_checks.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace hc::detail::checked {
namespace {

using variable = group_memory_checker::variable;

auto history_of(auto& target, const memory_access& access) {
  return std::span(target.bytes).subspan(target.range.offset_of(access.address), access.bytes);
}

/// "it reads 4 bytes at offset 8 of the tile_static variable 'cell'"
std::string describe(const variable& target, const memory_access& access) {
  return text(
      access.describe(), " at offset ", target.range.offset_of(access.address), " of ",
      target.name != nullptr ? text("the tile_static variable '", target.name, "'") : "dynamic group memory");
}

}  // namespace

void group_memory_checker::add_variable(const address_range& range, const char* name) {
  if (std::ranges::none_of(variables_, [&](const variable& each) { return each.range.start == range.start; }))
    variables_.push_back({range, name});
}

/// Variables may adjoin, so a pointer to the start of one may be the end of another.
variable* group_memory_checker::variable_for(const memory_access& access) noexcept {
  variable* origin = nullptr;
  variable* reached = nullptr;
  for (variable& each : variables_) {
    if (number_of(access.base) == each.range.start && access.is(access_names_variable)) return &each;
    if (number_of(access.address) - each.range.start < each.range.bytes) reached = &each;
    if (number_of(access.base) == each.range.start || (origin == nullptr && each.range.owns(access.base)))
      origin = &each;
  }
  if (reached == nullptr || origin == nullptr) return reached != nullptr ? reached : origin;
  return number_of(access.base) == origin->range.start && !reached->range.owns(access.base) ? origin
                                                                                            : reached;
}

std::string group_memory_checker::describe_overrun(const variable& missed, const memory_access& access) {
  if (missed.name != nullptr) {
    return text("out of bounds", at_site(access.site), ": ", describe(missed, access), ", which has ",
                missed.range.bytes, " bytes");
  }
  const std::ptrdiff_t offset = missed.range.offset_of(access.address);
  return text("overrun of dynamic group memory: it ", access.is(access_writes) ? "wrote" : "read", " byte ",
              offset < 0 ? offset : std::max(offset, static_cast<std::ptrdiff_t>(missed.range.bytes)),
              ", and the launch reserved ", missed.range.bytes, " bytes",
              access.site != nullptr ? text(". The access is at ", access.site) : "");
}

void group_memory_checker::record(variable& target, const memory_access& access, int item) {
  if (access.is(access_is_speculative)) return;
  target.bytes.resize(target.range.bytes);
  if (access.is(access_reads)) require_initialised(target, access, item);
  if (access.is(access_writes) && !access.is(access_is_atomic)) {
    const auto* const first = static_cast<const std::byte*>(access.address);
    overwritten_.assign(first, first + access.bytes);
    write_ = {&target, access, item};
    return;
  }
  const past_access present = stamp(access, item);
  for (byte_history& byte : history_of(target, access)) {
    // After a shuffle, this item may be one of those that wrote the value.
    if (byte.write.is_repeated == 0 || order_.is_in_this_lap(byte.write.time))
      require_order(byte.write, "wrote", target, access, item);
    if (access.is(access_writes)) {
      for (const past_access& read : byte.reads) require_order(read, "read", target, access, item);
      byte.atomic_write = present;
    } else if (!access.is(access_is_atomic)) {
      require_order(byte.atomic_write, "updated", target, access, item);
      if (byte.reads[0].item != present.item) byte.reads[1] = byte.reads[0];
      byte.reads[0] = present;
    }
  }
}

void group_memory_checker::judge_write() {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): finish_write has checked it.
  const auto [target, access, item] = *std::exchange(write_, std::nullopt);
  const bool keeps_value = std::memcmp(access.address, overwritten_.data(), access.bytes) == 0;
  const past_access present = stamp(access, item);
  for (byte_history& byte : history_of(*target, access)) {
    require_order(byte.atomic_write, "updated", *target, access, item);
    if (keeps_value && order_.is_in_this_group(byte.write.time)) {
      if (order_.precedes(byte.write.item, byte.write.time, item)) continue;
      byte.write = present;
      byte.write.is_repeated = 1;
      continue;
    }
    require_order(byte.write, "wrote", *target, access, item);
    for (const past_access& read : byte.reads) require_order(read, "read", *target, access, item);
    byte.write = present;
  }
}

/// One written byte is enough, because the copy of a structure also reads its padding and unused members.
void group_memory_checker::require_initialised(const variable& target, const memory_access& access,
                                               int item) {
  const auto is_written = [&](const byte_history& byte) {
    return order_.is_in_this_group(std::max<logical_time>(byte.write.time, byte.atomic_write.time));
  };
  if (uninitialised_read_ || has_unseen_writes_ ||
      std::ranges::any_of(history_of(target, access), is_written))
    return;
  uninitialised_read_ = {item, text("uninitialised group memory", at_site(access.site), ": ",
                                    describe(target, access), ", which no item of its group has written")};
}

inline void group_memory_checker::require_order(const past_access& earlier, const char* verb,
                                                const variable& target, const memory_access& access,
                                                int item) {
  if (!order_.precedes(earlier.item, earlier.time, item)) [[unlikely]]
    report_conflict(earlier, verb, target, access, item);
}

void group_memory_checker::report_conflict(const past_access& earlier, const char* verb,
                                           const variable& target, const memory_access& access, int item) {
  const bool is_among_lanes = order_.share_a_wavefront(item, earlier.item);
  const bool is_kept_in_step = is_among_lanes && order_.is_in_lockstep();
  if (is_kept_in_step ? std::exchange(has_relied_on_lockstep_, true) : race_.has_value()) return;
  const char* const advice =
      is_kept_in_step
          ? ". The kernel relies on a wavefront's lanes running in lockstep between its fences. hc "
            "imitates that, but NVIDIA's GPUs do not promise it: use a barrier, or wavefront::barrier()"
      : is_among_lanes
          ? ". Put the group's barrier there. The two share a wavefront, but its lanes do not run in "
            "lockstep. If only the lanes of one wavefront exchange data, wavefront::barrier() is enough"
          : "";
  // GCC 12 miscompiles the assignment of a braced list to a conditional expression.
  std::optional<item_problem>& found = is_kept_in_step ? lockstep_ : race_;
  found = {item, text("race in group memory", at_site(access.site), ": ", describe(target, access),
                      ", which item ", describe_item_(earlier.item), " ", verb, at_site(earlier.site),
                      ", and no barrier lies between the two", advice)};
}

group_memory_checker::past_access group_memory_checker::stamp(const memory_access& access,
                                                              int item) const noexcept {
  return {.site = access.site, .time = order_.now(), .item = static_cast<logical_time>(item)};
}

}  // namespace hc::detail::checked
