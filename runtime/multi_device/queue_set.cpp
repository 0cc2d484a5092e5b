// Sets of queues, and the share that each gets.
#include "base/text.hpp"
#include "future/access.hpp"
#include "queue/command.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/division.hpp>
#include <hc/exception.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace hc {
namespace {

template <class... Parts>
[[noreturn]] void refuse_set(const Parts&... parts) {
  throw runtime_exception(detail::text("queue_set: ", parts...));
}

/// The multiple at which shares are cut if the launch sets no group. It is at most a GPU's usual group, and
/// small enough that rounding changes an even share by no more than a 64th.
std::int64_t step_without_groups(std::int64_t count, std::size_t queues) {
  return static_cast<std::int64_t>(
      std::bit_floor(std::clamp<std::uint64_t>(static_cast<std::uint64_t>(count) / queues / 64, 1, 256)));
}

}  // namespace

queue_set::queue_set(std::vector<accelerator_view> queues, std::vector<double> weights)
    : queues_(std::move(queues)), weights_(std::move(weights)) {
  if (queues_.empty()) refuse_set("there is no queue");
  if (weights_.empty()) weights_.assign(queues_.size(), 1);
  if (weights_.size() != queues_.size())
    refuse_set(weights_.size(), " weights for ", queues_.size(), " queues");
  for (std::size_t at = 0; at < queues_.size(); ++at) {
    if (!queues_[at]) refuse_set("queue ", at, " is empty");
    if (const accelerator owner = queues_[at].get_accelerator(); owner.info().max_group_size == 0)
      refuse_set("queue ", at, " is of ", owner.name(),
                 ", which holds memory and runs no kernel; use \"cpu\"");
    if (!std::isfinite(weights_[at]) || weights_[at] < 0)
      refuse_set("weight ", at, " of ", weights_[at], " is negative or not finite");
  }
  const double largest = std::ranges::max(weights_);
  if (largest == 0) refuse_set("all weights are zero");
  // So that their sum cannot overflow.
  for (double& each : weights_) each /= largest;
}

namespace detail {

std::vector<work_share> shares_of(const queue_set& set, std::int64_t count, int group) {
  if (set.queues().empty()) refuse_set("it has been moved from");
  if (count == 0) return {{set.queues().front(), 0, 0}};
  const std::vector<double>& weights = queue_set_access::weights(set);
  const std::int64_t step = group != 0 ? group : step_without_groups(count, weights.size());
  const std::int64_t steps = (count - 1) / step + 1;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);

  std::vector<work_share> shares;
  shares.reserve(weights.size());
  double so_far = 0;
  std::int64_t first = 0;
  for (std::size_t at = 0; at < weights.size(); ++at) {
    so_far += weights[at];
    const double end = std::round(so_far / total * static_cast<double>(steps));
    const std::int64_t last =
        end >= static_cast<double>(steps) ? count : static_cast<std::int64_t>(end) * step;
    if (last > first) shares.push_back({set.queues()[at], std::exchange(first, last), last});
  }
  return shares;
}

staging_plan trial_plan(const accelerator_view& queue, const char* algorithm, bool has_gpu_code) {
  device& target = queue_of(queue).accelerator();
  if (target.info().is_gpu && !has_gpu_code) {
    throw unsupported_feature(
        text(algorithm, " on ", target.info().name,
             ": the call was compiled for the CPU alone; list its file in hc_kernel_sources"));
  }
  return {target, algorithm, 0};
}

bool has_bound_views(const completion_future& submitted) noexcept {
  const node* const state = access::node_of(submitted);
  return state != nullptr && state->type() == node::kind::command &&
         static_cast<const command*>(state)->is_released();
}

}  // namespace detail
}  // namespace hc
