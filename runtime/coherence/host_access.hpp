// Makes a storage's bytes usable by the host.
#pragma once

#include "coherence/storage.hpp"

namespace hc::detail {

/// Fetches what is stale, and waits for its writers. To write, it also waits for commands that read the
/// host's copy, and makes the others stale. Returns the failure of a command that wrote the bytes.
/// `action` is what profiles call the access, if it is no plain read or write.
[[nodiscard]] failure_ptr acquire_on_host(storage& data, const footprint& part, bool writes,
                                          const char* action = nullptr);

/// What the last view of a source does. Never throws: a failure goes to the queue that last used the data.
void write_back(storage& data) noexcept;

}  // namespace hc::detail
