#include "memory/allocation_table.hpp"

#include <mutex>

namespace hc::detail {

const char* name_of(memory kind) noexcept {
  return kind == memory::shared ? "shared" : kind == memory::device ? "device" : "pinned";
}

allocation_table& allocation_table::instance() {
  static allocation_table& table = *new allocation_table;
  return table;
}

void allocation_table::insert(const allocation& created) {
  const std::unique_lock guard(mutex_);
  by_start_.emplace(created.start, created);
}

std::optional<allocation> allocation_table::find(const void* pointer) const {
  const std::shared_lock guard(mutex_);
  const auto after = by_start_.upper_bound(pointer);
  if (after == by_start_.begin()) return std::nullopt;
  const allocation& before = std::prev(after)->second;
  if (before.offset_of(pointer) > before.bytes) return std::nullopt;
  return before;
}

std::optional<allocation> allocation_table::extract(const void* start) {
  const std::unique_lock guard(mutex_);
  const auto entry = by_start_.extract(start);
  if (entry.empty()) return std::nullopt;
  return entry.mapped();
}

}  // namespace hc::detail
