// Chooses `detail::atomics` for the code that is being generated.
#pragma once

#include <hc/detail/platform.hpp>

#if !HC_DETAIL_DEVICE_PASS
#include <hc/detail/atomic/atomic_host.hpp>
#elif defined(__HIP__)
#include <hc/detail/atomic/atomic_amd.hpp>
#else
#include <hc/detail/atomic/atomic_nvidia.hpp>
#endif
