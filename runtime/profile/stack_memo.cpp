#include "profile/stack_memo.hpp"

#include <algorithm>
#include <bit>

namespace hc::detail::profile {
namespace {

constexpr std::size_t least_nodes = 512;
constexpr std::size_t most_nodes = 65536;

std::uint64_t extend(std::uint64_t key, std::uintptr_t word) noexcept {
  return (std::rotl(key, 29) ^ word) * 0x9e3779b97f4a7c15 | 1;
}

std::uint64_t key_of(const void* top) noexcept { return extend(0, reinterpret_cast<std::uintptr_t>(top)); }

}  // namespace

std::size_t stack_memo::place_of(std::uint64_t key) const noexcept {
  const std::size_t mask = nodes_.size() - 1;
  std::size_t place = key >> 48 & mask;
  while (nodes_[place].key != key && nodes_[place].key != 0) place = (place + 1) & mask;
  return place;
}

/// A frame whose size varies can put a variable where a return address was. That only makes the lookup fail.
__attribute__((no_sanitize("address", "thread"))) const call_site* stack_memo::find(
    const void* top) const noexcept {
  if (nodes_.empty()) return nullptr;
  for (std::uint64_t key = key_of(top);;) {
    const node& known = nodes_[place_of(key)];
    if (known.next == nullptr) return known.site;
    key = extend(key, *known.next);
  }
}

void stack_memo::put(const node& entry) noexcept {
  node& place = nodes_[place_of(entry.key)];
  if (place.key == 0) ++used_;
  place = entry;
}

void stack_memo::add(const void* top, return_slots slots, const call_site& site) {
  if (2 * (used_ + slots.size() + 1) > nodes_.size()) {
    nodes_.assign(std::clamp(2 * nodes_.size(), least_nodes, most_nodes), {});
    used_ = 0;
  }
  std::uint64_t key = key_of(top);
  for (const std::uintptr_t* const slot : slots) {
    put({.key = key, .next = slot});
    key = extend(key, *slot);
  }
  put({.key = key, .site = &site});
}

}  // namespace hc::detail::profile
