// Strided copies by the driver.
#pragma once

#include "backends/hip/api.hpp"
#include "device/work.hpp"

namespace hc::detail::hip {

/// The same copy in as few dimensions as possible. For example, rows without gaps become one long row.
copy_work simplified(copy_work copy) noexcept;

/// Queues a copy between two places for which the driver does not block. It takes one call if the driver
/// accepts the pitches, and else one for each plane or row. Errors are `driver_error`.
void copy_with_driver(const copy_work& strided, hipStream_t stream);

}  // namespace hc::detail::hip
