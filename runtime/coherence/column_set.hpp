// The record behind a view of columns.
#pragma once

#include "coherence/storage.hpp"

#include <hc/detail/abi/column_set.hpp>

#include <span>
#include <vector>

namespace hc::detail {

/// It counts as one view of each of its parts. Its epoch ends with that of any of their storages.
class column_set final : public counted, public locked_record {
 public:
  /// Neighbouring fields of one storage.
  struct part {
    storage* data;
    byte_range range;
  };

  explicit column_set(std::span<const soa::place> fields);

  static column_set& of(std::uintptr_t record) noexcept {
    return static_cast<column_set&>(
        *reinterpret_cast<view_record*>(record));  // NOLINT(performance-no-int-to-ptr)
  }
  std::uintptr_t as_record() noexcept {
    return reinterpret_cast<std::uintptr_t>(static_cast<view_record*>(this));
  }

  std::span<const soa::place> fields() const noexcept { return fields_; }
  std::span<const part> parts() const noexcept { return parts_; }

  /// Null if it fails, and `throw_acquire_failure` then says why.
  const host_address* acquire(bool writes) noexcept;

 private:
  ~column_set() override;

  std::vector<soa::place> fields_;
  std::vector<part> parts_;
  std::vector<host_address> on_host_;  ///< Of each field, and then zero. Set once, under its lock.
};

}  // namespace hc::detail
