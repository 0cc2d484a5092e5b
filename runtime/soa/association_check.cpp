#include "coherence/storage.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/association_check.hpp>
#include <hc/future.hpp>
#include <hc/when.hpp>

namespace hc::detail::soa {

completion_future queue_association_check(const accelerator_view& queue, const completion_future& stored,
                                          const array_view<const association_losses>& losses, int keys,
                                          int capacity) {
  // A subscript that had to fetch them would hold a runtime thread. This fetch does not hold up the queue.
  const bool is_on_host = place_for(queue_of(queue).accelerator()) == nullptr;
  const completion_future readable = is_on_host ? stored : when_all(stored, losses.synchronize_async());
  return readable.then([losses, keys, capacity] { check_association(losses[0], keys, capacity); },
                       "check association");
}

}  // namespace hc::detail::soa
