// Packs many small pieces into few copies, through pinned memory.
#pragma once

#include "present/span_index.hpp"
#include "queue/queue.hpp"

#include <functional>
#include <span>
#include <vector>

namespace hc::detail::present {

/// Bytes that have a place on each side.
struct piece {
  address host;
  address device;
  std::size_t bytes;
  address allocation;         ///< Its start on the device. A driver refuses a copy that spans two.
  std::uint32_t padding = 0;  ///< Device bytes after it that may be copied too.
  bool is_plain = false;      ///< Its bytes need no change on the way, so it may do without staging.
};

/// Called in order for each piece, or for parts of it that split no pointer, with the place of its staged
/// bytes.
using piece_visitor = std::function<void(const piece& part, std::byte* staged)>;

struct queued_copies {
  completion_future last;
  std::vector<ref<node>> unconfirmed;  ///< Those that the driver has not seen yet, and so may still refuse.
};

/// Waits for them, and throws the first failure.
void confirm(std::span<const ref<node>> copies);

/// Queues the copies. `fill` has been called for all that is staged. It waits only when there is more than it
/// would pin at once.
queued_copies stage_in(queue& user, const char* operation, std::span<const piece> pieces,
                       const piece_visitor& fill);

/// Returns when all has arrived, and `drain` has been called for all that was staged.
void stage_out(queue& user, const char* operation, std::span<const piece> pieces, const piece_visitor& drain);

}  // namespace hc::detail::present
