// Finds the views in a kernel or a host task, by watching it being copied.
#pragma once

#include "queue/data_use.hpp"

#include <memory>

namespace hc::detail {

/// If so, even a kernel that is trivially copyable may use data.
bool are_array_references_allowed() noexcept;

/// @{ Each is a `view_binder`. A host task's views point into host memory, whatever the `target`.
std::unique_ptr<data_use> bind_kernel_views(const erased_type& body, void* from, void* to, device& target);
std::unique_ptr<data_use> bind_host_task_views(const erased_type& body, void* from, void* to, device& target);
/// @}

}  // namespace hc::detail
