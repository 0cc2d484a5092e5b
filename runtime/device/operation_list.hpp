// The unfinished commands of a stream that runs on the host.
#pragma once

#include "queue/command.hpp"

namespace hc::detail {

/// First in, first out, numbering its commands from 1. Not thread-safe.
class command_list {
 public:
  command* first() const noexcept { return first_; }
  command* last() const noexcept { return last_; }

  /// Takes over a reference.
  void push(command& next) noexcept {
    next.in_stream.sequence = ++pushed_;
    (last_ != nullptr ? last_->in_stream.next : first_) = &next;
    last_ = &next;
  }

  /// Drop the result with no lock held: it may be the last owner of the stream.
  [[nodiscard]] ref<command> pop() noexcept {
    if (first_ == last_) last_ = nullptr;
    return ref<command>::adopt(std::exchange(first_, first_->in_stream.next));
  }

 private:
  command* first_ = nullptr;
  command* last_ = nullptr;
  std::uint64_t pushed_ = 0;
};

}  // namespace hc::detail
