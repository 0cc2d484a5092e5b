// How the fill of an association comes to fail.
#pragma once

#include <hc/array_view.hpp>
#include <hc/detail/abi/soa_checks.hpp>

namespace hc::detail::soa {

/// Calls `check_association` behind `stored`, the last writer of `losses` on `queue`. No thread waits.
HC_API completion_future queue_association_check(const accelerator_view& queue,
                                                 const completion_future& stored,
                                                 const array_view<const association_losses>& losses, int keys,
                                                 int capacity);

}  // namespace hc::detail::soa
