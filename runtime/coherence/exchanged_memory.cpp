#include "coherence/exchanged_memory.hpp"

#include <bit>
#include <map>

namespace hc::detail {
namespace {

struct listed_storage {
  storage* data;
  std::size_t end;
};

/// By the size rounded up to a power of two, which bounds a search, and then by the first address.
using storage_map = std::multimap<std::pair<std::size_t, std::size_t>, listed_storage>;

struct storage_index {
  std::mutex mutex;
  storage_map storages;

  static storage_index& instance() {
    static storage_index& all = *new storage_index;
    return all;
  }
};

/// The entry goes first, because the memory may be reused as soon as its owner has died.
class listing {
 public:
  listing(storage& data, byte_range addresses, std::shared_ptr<void> owner)
      : owner_(std::move(owner)),
        entry_(storage_index::instance().storages.emplace(
            std::pair(std::bit_ceil(addresses.size()), addresses.begin),
            listed_storage{&data, addresses.end})) {}
  listing(const listing&) = delete;
  listing& operator=(const listing&) = delete;
  ~listing() {
    const std::lock_guard guard(storage_index::instance().mutex);
    storage_index::instance().storages.erase(entry_);
  }

 private:
  std::shared_ptr<void> owner_;
  storage_map::iterator entry_;
};

}  // namespace

exchanged_memory::exchanged_memory() : guard_(storage_index::instance().mutex) {}

// NOLINTBEGIN(readability-convert-member-functions-to-static): they need the lock.

void exchanged_memory::find(byte_range addresses, small_vector<exchanged_storage, 4>& found) const {
  const storage_map& all = storage_index::instance().storages;
  for (auto next_size = all.begin(); next_size != all.end();) {
    const std::size_t size = next_size->first.first;
    const auto last = all.lower_bound({size, addresses.end});
    for (auto at = all.lower_bound({size, addresses.begin - std::min(addresses.begin, size)}); at != last;
         ++at) {
      const auto& [data, end] = at->second;
      if (end <= addresses.begin) continue;
      found.reserve(found.size() + 1);
      if (data->retain_if_alive()) found.push_back({ref<storage>::adopt(data), {at->first.second, end}});
    }
    next_size = all.upper_bound({size, SIZE_MAX});
  }
}

void exchanged_memory::add(storage& data, byte_range addresses, std::shared_ptr<void> owner) const {
  if (data.is_exchanged.load()) return;
  data.exchange_listing = std::make_shared<listing>(data, addresses, std::move(owner));
  data.is_exchanged.store(true);
}

// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace hc::detail
