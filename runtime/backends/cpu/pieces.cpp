#include "backends/cpu/pieces.hpp"

#include "backends/cpu/groups.hpp"
#include "base/pages.hpp"
#include "device/routine_steps.hpp"

#include <algorithm>
#include <cstring>

namespace hc::detail::cpu {
namespace {

/// Enough to even out items of uneven cost, and few enough that claiming them costs nothing.
constexpr std::int64_t pieces_per_thread = 16;
constexpr std::int64_t most_pieces = 0xFFFF;

/// Below this a second thread costs a copy more than it saves.
constexpr std::int64_t least_bytes_per_piece = std::int64_t{64} << 10;

/// Long pieces start on a multiple of this many units, so that vectors stay aligned.
constexpr std::int64_t aligned_units = 64;

/// MADV_POPULATE_WRITE of Linux 5.14, which older C libraries do not name. It changes no byte.
constexpr int populate_pages = 23;

std::int64_t divide_up(std::int64_t value, std::int64_t divisor) { return (value - 1) / divisor + 1; }

/// A list of one copy is cut between that copy's planes or rows.
std::size_t units_of(const copy_list_work& list) {
  const copy_work& first = list.copies.front();
  return list.copies.size() > 1 ? list.copies.size() : first.planes > 1 ? first.planes : first.rows;
}

void copy_units(const copy_list_work& list, std::size_t first, std::size_t count) {
  if (list.copies.size() > 1) {
    std::ranges::for_each(list.copies.subspan(first, count), copy_on_host);
  } else {
    const copy_work& only = list.copies.front();
    copy_on_host(only.planes > 1 ? only.some_planes(first, count) : only.some_rows(first, count));
  }
}

partition cut_units(std::int64_t units, std::int64_t least_per_piece, int threads) {
  const std::int64_t wanted = threads == 1 ? 1 : std::min(threads * pieces_per_thread, most_pieces);
  if (units <= wanted && least_per_piece == 1) return {units, 1, static_cast<std::uint32_t>(units)};
  std::int64_t per_piece = std::max(divide_up(units, wanted), least_per_piece);
  if (wanted > 1 && per_piece >= 16 * aligned_units)
    per_piece = divide_up(per_piece, aligned_units) * aligned_units;
  return {units, per_piece, static_cast<std::uint32_t>(divide_up(units, per_piece))};
}

}  // namespace

partition cut(const work& task, int threads) noexcept {
  if (const auto* launch = std::get_if<launch_work>(&task))
    return cut_units(group_count(launch->shape, launch->part), 1, threads);
  if (const auto* steps = std::get_if<routine_work>(&task))
    return cut_units(steps->state->threads(), 1, threads);
  if (const auto* copy = std::get_if<copy_work>(&task)) {
    return cut_units(static_cast<std::int64_t>(copy->bytes), least_bytes_per_piece, threads);
  }
  if (const auto* fill = std::get_if<fill_work>(&task)) {
    const auto element = static_cast<std::int64_t>(fill->element_bytes);
    return cut_units(static_cast<std::int64_t>(fill->bytes) / element,
                     divide_up(least_bytes_per_piece, element), threads);
  }
  if (const auto* list = std::get_if<copy_list_work>(&task)) {
    const auto count = static_cast<std::int64_t>(units_of(*list));
    return cut_units(count,
                     divide_up(least_bytes_per_piece * count, static_cast<std::int64_t>(bytes_moved(task))),
                     threads);
  }
  return {};
}

bool run_pieces(const work& task, const partition& parts, std::uint32_t first, std::uint32_t last) {
  const std::int64_t first_unit = first * parts.units_per_piece;
  const std::int64_t last_unit = last == parts.pieces ? parts.units : last * parts.units_per_piece;
  const auto from = static_cast<std::size_t>(first_unit);
  const auto to = static_cast<std::size_t>(last_unit);
  if (const auto* launch = std::get_if<launch_work>(&task)) return run_groups(*launch, first_unit, last_unit);
  if (const auto* steps = std::get_if<routine_work>(&task)) {
    steps->state->take_part(steps->body, static_cast<int>(first));
  } else if (const auto* function = std::get_if<host_work>(&task)) {
    function->call(function->state, function->body);
  } else if (const auto* copy = std::get_if<copy_work>(&task)) {
    std::memcpy(static_cast<std::byte*>(copy->destination) + from,
                static_cast<const std::byte*>(copy->source) + from, to - from);
  } else if (const auto* fill = std::get_if<fill_work>(&task)) {
    fill_on_host(*fill, from * fill->element_bytes, to * fill->element_bytes);
  } else if (const auto* list = std::get_if<copy_list_work>(&task)) {
    copy_units(*list, from, to - from);
  } else if (const auto* hint = std::get_if<prefetch_work>(&task)) {
    advise_pages(hint->memory, hint->bytes, populate_pages);
  } else if (const auto* unwanted = std::get_if<discard_work>(&task)) {
    advise_pages(unwanted->memory, unwanted->bytes, MADV_DONTNEED);
  }
  return false;
}

}  // namespace hc::detail::cpu
