// Tells the profiler whose data an implicit copy moves, and for which access.
#pragma once

#include "profile/implicit_copy.hpp"

#include <cstddef>
#include <memory>
#include <variant>

namespace hc::detail {

class command;
struct replica;

/// A command that uses the bytes, or what the calling thread is doing to them, such as "host read".
using copy_cause = std::variant<const command*, const char*>;

/// For a new storage. Null unless HC_TRACE is set, which wants to know where the program made it.
std::shared_ptr<const profile::subject> traced_subject(std::size_t bytes);

/// Under the storage's lock. Null unless the profiler is on.
std::unique_ptr<profile::implicit_copy> origin_of_copy(const replica& from, const replica& to,
                                                       copy_cause cause);

}  // namespace hc::detail
