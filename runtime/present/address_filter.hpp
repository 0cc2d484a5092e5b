// Tells a walk which addresses it cannot have met before.
#pragma once

#include "present/span_index.hpp"

#include <bitset>
#include <unordered_map>

namespace hc::detail::present {

/// A bit for each word of the regions met. That stays in the cache, where a table of the addresses does not.
class address_filter {
 public:
  /// False if an address in the same word was added before.
  bool add(address place) {
    const address number = place / region_bytes;
    if (latest_ == nullptr || number != latest_number_) {
      latest_ = &regions_[number];
      latest_number_ = number;
    }
    auto bit = (*latest_)[place % region_bytes / sizeof(address)];
    const bool is_new = !bit;
    bit = true;
    return is_new;
  }

 private:
  static constexpr address region_bytes = 1 << 16;
  using region = std::bitset<region_bytes / sizeof(address)>;

  std::unordered_map<address, region> regions_;
  region* latest_ = nullptr;
  address latest_number_ = 0;
};

}  // namespace hc::detail::present
