// Ranges and pointers that enter the present table, and leave it, together.
#pragma once

#include "present/transaction.hpp"

#include <cstdint>
#include <vector>

namespace hc::detail::present {

/// A pointer to attach. Its two ends are positions among the uses.
struct link {
  static constexpr std::uint32_t no_target = UINT32_MAX;

  address slot;
  address value;
  std::uint32_t parent;
  std::uint32_t target;      ///< With none, the device sees null.
  std::int32_t to_base = 0;  ///< As in an attachment.
};

/// Which count a call changes.
using counter = std::uint32_t entry::*;

/// One call of `copyin` or `attach`, or a whole deep copy.
struct mapping {
  /// For one range, and the pointer that it was named by. With no elements it has no uses. Throws if the
  /// count is negative or too large.
  static mapping of(const char* operation, const range& data, direction way);

  /// For one pointer, which is translated as `base` is.
  static mapping of_pointer(const void* slot, address value, address base);

  /// Makes the counted uses present and attaches the links, or throws and changes nothing. Drops the links
  /// that have an absent end.
  void enter(transaction& call, counter raised);

  /// Lowers the counts, copies back what then goes, and detaches the links. It does all but the copy even if
  /// that fails, and then throws.
  void leave(transaction& call, counter lowered, bool finalizes);

  /// Copies the counted uses that go that way, in a transaction of its own. Throws if one is absent.
  void update(queue& user, const char* operation, direction way);

  long_vector<use> uses;    ///< Those that are counted are ascending and apart.
  long_vector<link> links;  ///< Ascending.
};

/// The bytes of `count` elements at `first`. Throws if that is no range.
std::size_t bytes_at(const char* operation, address first, std::int64_t count, std::size_t element_bytes);

}  // namespace hc::detail::present
