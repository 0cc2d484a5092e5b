#include "device/operation.hpp"

#include <algorithm>

namespace hc::detail {

completion* operation::blocker() noexcept {
  if (input_ != nullptr && !input_->is_ready()) return input_;
  for (; finished_dependencies_ < dependencies_.size(); ++finished_dependencies_) {
    completion* const earlier = dependencies_[finished_dependencies_].earlier.get();
    if (!earlier->is_ready()) return earlier;
  }
  return nullptr;
}

ticks operation::unblocked_at() const noexcept {
  ticks latest = input_ != nullptr ? input_->times().end : 0;
  for (const dependency& each : dependencies_) latest = std::max(latest, each.earlier->times().end);
  return latest;
}

}  // namespace hc::detail
