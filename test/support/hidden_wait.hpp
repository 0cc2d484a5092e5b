// A barrier that keeps a kernel on fibers.
#pragma once

#include <hc/tiled_index.hpp>

namespace test {

/// No compiler can see the barrier behind this pointer, so not even hc's plugin turns its caller into loops.
inline void (*const volatile hidden_wait)(const hc::tile_barrier&) = [](const hc::tile_barrier& barrier) {
  barrier.wait();
};

}  // namespace test
