#include "backends/hip/peer_access.hpp"

#include "backends/hip/status.hpp"

namespace hc::detail::hip {

bool peer_access::open(int owner) {
  if (owner == own_ordinal_) return true;
  const std::lock_guard guard(mutex_);
  if (const auto known = answers_.find(owner); known != answers_.end()) return known->second;
  int is_possible = 0;
  check(hipDeviceCanAccessPeer(&is_possible, own_ordinal_, owner), "hipDeviceCanAccessPeer");
  if (is_possible == 0) return answers_[owner] = false;
  // The program may have enabled it already. A refusal, as for too many peers, only makes copies slower.
  const hipError_t status = handled(hipDeviceEnablePeerAccess(owner, 0));
  return answers_[owner] = status == hipSuccess || status == hipErrorPeerAccessAlreadyEnabled;
}

}  // namespace hc::detail::hip
