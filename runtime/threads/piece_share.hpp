// One thread's part of the running command.
#pragma once

#include "base/atomic.hpp"
#include "base/spin.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace hc::detail {

/// A range of pieces. Its owner takes from the front and thieves from the back, so that from one launch to
/// the next a thread mostly meets the same data, in its own cache. The command cannot end until every
/// claimed piece has been reported as done, so a thread that holds a claim may read the command without a
/// lock.
class alignas(cache_line) piece_share {
 public:
  struct range {
    std::uint32_t first;
    std::uint32_t last;
  };

  /// `sequence` is the command's number in its stream.
  void offer(std::uint64_t sequence, range pieces) noexcept {
    word_.store(sequence << 32 | pieces.first << 16 | pieces.last, std::memory_order_release);
  }

  std::uint32_t size() const noexcept { return size(word_.load(std::memory_order_relaxed)); }
  bool is_empty() const noexcept { return size() == 0; }

  /// Claims some pieces, unless they belong to a command after `up_to`.
  std::optional<range> claim(bool as_owner, std::optional<std::uint64_t> up_to) noexcept {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    while (size(word) != 0) {
      if (up_to && static_cast<std::int32_t>(*up_to - (word >> 32)) < 0) break;
      const std::uint32_t count = std::max(1U, size(word) / 4);
      const std::uint64_t rest = as_owner ? word + (std::uint64_t{count} << 16) : word - count;
      if (word_.compare_exchange_weak(word, rest, std::memory_order_acquire, std::memory_order_relaxed)) {
        return as_owner ? range{first(word), first(rest)} : range{last(rest), last(word)};
      }
    }
    return std::nullopt;
  }

 private:
  static std::uint32_t first(std::uint64_t word) noexcept { return (word >> 16) & 0xFFFFU; }
  static std::uint32_t last(std::uint64_t word) noexcept { return word & 0xFFFFU; }
  static std::uint32_t size(std::uint64_t word) noexcept { return last(word) - first(word); }

  atomic<std::uint64_t> word_ = 0;
};

}  // namespace hc::detail
