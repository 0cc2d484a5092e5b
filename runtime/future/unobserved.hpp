// The failures that have not reached the user, which are printed at exit.
#pragma once

#include <exception>
#include <string>

namespace hc::detail::unobserved {

/// Stands for all failures that have one message. Entries outlive their failures and queues.
struct entry;

/// `work` says what failed, or is empty.
entry* add(const std::exception_ptr& error, const std::string& work) noexcept;
void remove(entry* observed) noexcept;

}  // namespace hc::detail::unobserved
