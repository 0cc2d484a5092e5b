// What a future needs of the queue that its work belongs to.
#pragma once

#include "base/ref.hpp"
#include "base/spin.hpp"
#include "future/failure.hpp"
#include "future/pending_list.hpp"

namespace hc::detail {

/// Its nodes keep it alive.
class work_owner : public counted {
 public:
  pending_list& pending() noexcept { return pending_; }
  failure_log& failures() noexcept { return failures_; }

 private:
  alignas(cache_line) pending_list pending_;  // Apart from the count, which every command changes twice.
  failure_log failures_;
};

}  // namespace hc::detail
