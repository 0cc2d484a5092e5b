// The unfinished operations of a stream that runs on the host.
#pragma once

#include "device/operation.hpp"

namespace hc::detail {

/// First in, first out, numbering its operations from 1. Not thread-safe.
class operation_list {
 public:
  operation* first() const noexcept { return first_; }
  operation* last() const noexcept { return last_; }

  /// Takes over a reference.
  void push(operation& next) noexcept {
    next.in_stream.sequence = ++pushed_;
    (last_ != nullptr ? last_->in_stream.next : first_) = &next;
    last_ = &next;
  }

  /// Drop the result with no lock held: it may be the last owner of the stream.
  [[nodiscard]] ref<operation> pop() noexcept {
    if (first_ == last_) last_ = nullptr;
    return ref<operation>::adopt(std::exchange(first_, first_->in_stream.next));
  }

 private:
  operation* first_ = nullptr;
  operation* last_ = nullptr;
  std::uint64_t pushed_ = 0;
};

}  // namespace hc::detail
