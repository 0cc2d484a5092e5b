#include "coherence/column_set.hpp"

#include "base/fork.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

bool is_tracked(const soa::place& field) { return field.storage != view_link::bare; }

}  // namespace

column_set::column_set(std::span<const soa::place> fields) : fields_(fields.begin(), fields.end()) {
  std::vector<soa::place> in_order = fields_;
  std::ranges::sort(in_order, {},
                    [](const soa::place& each) { return std::pair(each.storage, each.offset); });
  for (const soa::place& each : in_order) {
    if (!is_tracked(each)) continue;
    storage* const data = &storage::of(each.storage);
    if (parts_.empty() || parts_.back().data != data || parts_.back().range.end < each.offset)
      parts_.push_back({data, {each.offset, each.offset}});
    parts_.back().range.end = std::max(parts_.back().range.end, each.offset + each.bytes);
  }
  on_host_.reserve(fields_.size() + 1);
  start_new_epoch();

  for (const part& each : parts_) {
    const std::lock_guard guard(each.data->lock);
    retain_view(each.data->as_record());
    each.data->followers.push_back(this);
  }
}

column_set::~column_set() {
  for (const part& each : parts_) {
    const std::lock_guard guard(each.data->lock);
    std::erase(each.data->followers, this);
  }
  for (const part& each : parts_) drop_view(each.data->as_record());
}

const host_address* column_set::acquire(bool writes) noexcept {
  const view_epoch before = std::atomic_ref(epoch).load(std::memory_order_relaxed);
  for (const part& each : parts_) {
    if (acquire_view(each.data->as_record(), each.range.begin, shape_of_bytes(each.range.size(), writes)) ==
        host_address{}) {
      return nullptr;
    }
  }

  const std::lock_guard guard(lock);
  if (on_host_.empty()) {
    for (const soa::place& each : fields_) {
      const host_address start = is_tracked(each) ? storage::of(each.storage).host_start() : host_address{};
      on_host_.push_back(host_address{static_cast<std::uintptr_t>(start) + each.offset});
    }
    on_host_.emplace_back();
  }
  if (epoch == before) {
    std::atomic_ref(granted[writes ? 1 : 0])
        .store(host_address{reinterpret_cast<std::uintptr_t>(on_host_.data())}, std::memory_order_release);
  }
  return on_host_.data();
}

namespace soa {

std::uintptr_t make_column_set(std::span<const place> fields) {
  if (std::ranges::none_of(fields, is_tracked)) return view_link::bare_and_checked;
  refuse_if_locked_out("a view of a collection");
  return make_ref<column_set>(fields).detach()->as_record();
}

void retain_column_set(std::uintptr_t set) noexcept { column_set::of(set).retain(); }
void drop_column_set(std::uintptr_t set) noexcept {
  if (!is_locked_out()) column_set::of(set).release();
}
place place_in(std::uintptr_t set, std::size_t field) noexcept { return column_set::of(set).fields()[field]; }

const host_address* acquire_column_set(std::uintptr_t set, bool writes) noexcept {
  return is_locked_out() ? nullptr : column_set::of(set).acquire(writes);
}

}  // namespace soa
}  // namespace hc::detail
