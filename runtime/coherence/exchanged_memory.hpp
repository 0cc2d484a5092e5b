// Finds the storages whose source another library uses too, by their addresses.
#pragma once

#include "base/small_vector.hpp"
#include "coherence/storage.hpp"

#include <memory>
#include <mutex>

namespace hc::detail {

struct exchanged_storage {
  ref<storage> data;
  byte_range addresses;
};

/// While one lives, the list is locked. No storage may die meanwhile.
class exchanged_memory {
 public:
  exchanged_memory();

  /// Appends those that overlap the addresses, the smaller ones first.
  void find(byte_range addresses, small_vector<exchanged_storage, 4>& found) const;

  /// Lists the storage until it dies, and keeps `owner` alive for as long. It does nothing the second time.
  void add(storage& data, byte_range addresses, std::shared_ptr<void> owner) const;

 private:
  std::lock_guard<std::mutex> guard_;
};

}  // namespace hc::detail
