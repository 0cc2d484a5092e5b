// Decides what an access needs. These functions change nothing, and call no driver.
#pragma once

#include "coherence/storage.hpp"

#include <vector>

namespace hc::detail {

/// Brings stale bytes from one replica to another. It becomes one command.
struct planned_transfer {
  replica* from;
  replica* to;
  region where;
  std::vector<footprint> pieces;  ///< The same bytes.
  dependency_list dependencies = {};

  /// One copy for each piece of up to three dimensions.
  copy_list copies() const;

  /// Enters the command that carries it out in the states of both replicas.
  void record(node& command) const;
};

/// The transfers of the bytes that are stale in `target` and valid in another replica. Where two replicas
/// cannot copy to each other, the transfer goes to the host, and the next plan takes it from there.
std::vector<planned_transfer> plan_fetch(replica& target, const footprint& part, const region& where);

}  // namespace hc::detail
