// A process's share of a machine on which several processes of one job run.
#pragma once

#include <hc/detail/platform.hpp>

namespace hc::detail {

struct placement {
  int position;   ///< Among the job's processes on this machine.
  int processes;  ///< Those processes.
  int cores;      ///< That this one may run on.
  int rivals;     ///< Processes that may run on any of those cores, this one included.
};

/// Sets the default size of the pool, unless the runtime has started, and the default GPU, unless `HC_DEVICE`
/// names one. Throws if the process has settled on another's GPU already. False if it has no core to itself.
HC_API bool take_place(const placement& place);

}  // namespace hc::detail
