#include "backends/checked/residency.hpp"

#include <tuple>

namespace hc::detail::checked {
namespace {

byte_range range_of(const void* start, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  return {address, address + bytes};
}

}  // namespace

residency& residency::instance() {
  static residency& model = *new residency;
  return model;
}

std::size_t residency::region::bytes_on(const device& place) const {
  std::size_t bytes = 0;
  places.visit(places.bounds(),
               [&](byte_range part, const device* where) { bytes += where == &place ? part.size() : 0; });
  return bytes;
}

void residency::add(const void* start, std::size_t bytes) {
  const std::lock_guard guard(mutex_);
  regions_.emplace(range_of(start, bytes).begin, region{interval_map<device*>(range_of(start, bytes))});
}

void residency::remove(const void* start) noexcept {
  const std::lock_guard guard(mutex_);
  regions_.erase(range_of(start, 0).begin);
}

residency::region* residency::find(const void* pointer) {
  const byte_range byte = range_of(pointer, 1);
  const auto after = regions_.upper_bound(byte.begin);
  if (after == regions_.begin()) return nullptr;
  region& before = std::prev(after)->second;
  return before.places.bounds().contains(byte) ? &before : nullptr;
}

void residency::move(region& moved, byte_range range, device* target) {
  const std::size_t before = target != nullptr ? moved.bytes_on(*target) : 0;
  moved.places.update(range, [&](device*& place) { place = target; });
  moved.last_move = ++moves_;
  if (target == nullptr || moved.bytes_on(*target) == before) return;

  const auto reluctance = [](const region* each) {
    return std::tuple(each->use == advice::prefer_device, each->priority, each->last_move);
  };
  for (;;) {
    std::size_t resident = 0;
    region* victim = nullptr;
    for (auto& [start, each] : regions_) {
      const std::size_t bytes = each.bytes_on(*target);
      resident += bytes;
      if (bytes != 0 && &each != &moved && (victim == nullptr || reluctance(&each) < reluctance(victim)))
        victim = &each;
    }
    if (resident <= target->info().memory_bytes || victim == nullptr) return;
    victim->places.update(victim->places.bounds(),
                          [&](device*& place) { place = place == target ? nullptr : place; });
  }
}

void residency::prefetch(const void* memory, std::size_t bytes, device* target) {
  const std::lock_guard guard(mutex_);
  if (region* const found = find(memory)) move(*found, range_of(memory, bytes), target);
}

void residency::touch(const void* pointer, device& user) {
  const std::lock_guard guard(mutex_);
  region* const found = find(pointer);
  if (found == nullptr || found->use == advice::prefer_host || found->use == advice::read_mostly) return;
  move(*found, found->places.bounds(), &user);
}

void residency::advise(const void* pointer, advice use) {
  const std::lock_guard guard(mutex_);
  if (region* const found = find(pointer); found != nullptr && use != advice::huge_pages) found->use = use;
}

void residency::set_priority(const void* pointer, memory_priority priority) {
  const std::lock_guard guard(mutex_);
  if (region* const found = find(pointer)) found->priority = priority;
}

device* residency::location_of(const void* pointer) {
  const std::lock_guard guard(mutex_);
  device* place = nullptr;
  if (const region* const found = find(pointer)) {
    found->places.visit(range_of(pointer, 1), [&](byte_range /*byte*/, device* where) { place = where; });
  }
  return place;
}

}  // namespace hc::detail::checked
