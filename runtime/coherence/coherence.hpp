// Moves stale bytes between replicas. All of it is called under the coherence lock, and none of it waits.
#pragma once

#include "coherence/region.hpp"
#include "coherence/storage.hpp"
#include "queue/data_use.hpp"

#include <memory_resource>
#include <vector>
#include "transfer/copy_command.hpp"

namespace hc::detail {

struct hazard {
  ref<node> earlier;
  bool carries_failure;
};

using hazard_list = std::pmr::vector<hazard>;

/// The parts of `runs` that are valid in the replica, or the parts that are not.
run_list select(const replica& where, run_span runs, bool valid);

/// Queues transfers for the parts that are stale in `target` and valid elsewhere. Throws if the driver turns
/// one down: those parts stay stale.
void make_valid(replica& target, run_span runs, copy_cause cause);

/// What a command must wait for. If it `reads`, a failed writer of valid bytes fails it too.
void find_hazards(const replica& where, run_span runs, bool reads, bool writes, hazard_list& found);
void remove_duplicates(hazard_list& found);

void invalidate(replica& where, run_span runs);

/// Marks the runs stale in every replica but `kept`.
void invalidate_others(replica& kept, run_span runs);

}  // namespace hc::detail
