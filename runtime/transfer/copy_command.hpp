// The commands for the copies that the runtime makes itself.
#pragma once

#include "allocation/heap.hpp"
#include "queue/command.hpp"

#include <memory>
#include <span>

namespace hc::detail {

/// Whether a copy between two places has to pass through host memory. Null stands for the host.
inline bool needs_host_between(const device* a, const device* b) noexcept {
  return a != nullptr && b != nullptr && !a->is_in_family_of(*b);
}

/// The request for a list of copies between two places, which it also counts. `copies` must outlive the
/// command.
command_request copy_request(std::span<const copy_work> copies, device* from, device* to);

/// The failure of a copy that the driver has turned down; else null. Does not wait.
failure_ptr refusal_of(const completion_future& copied) noexcept;

/// Host memory that is pinned for `owner`, if there is one and it has room. It is freed with its last owner.
std::shared_ptr<block> staging_buffer(const char* operation, device* owner, std::size_t bytes);

/// Queues a copy between the host and the queue's accelerator, which keeps `buffer` alive until it has ended.
completion_future submit_staged_copy(queue& owner, const completion_future& after, const copy_work& copy,
                                     bool is_upload, std::shared_ptr<block> buffer);

}  // namespace hc::detail
