// The first four kernels of group_kernels.hpp on a plain round robin of fibers.
#pragma once

#include "group_kernels.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace bench {

/// What the barrier form reads of a `tiled_index`.
struct fiber_index {
  struct yielding_barrier {
    boost::context::fiber* scheduler;
    void wait() const { *scheduler = std::move(*scheduler).resume(); }
  };

  int global[2];
  int local[2];
  int tile[2];
  yielding_barrier barrier;
};

/// Each thread makes a fiber per item, on pooled stacks, and resumes them in turn until they have ended.
template <class Kernel>
void run_in_round_robin(const Kernel& kernel) {
  namespace context = boost::context;
  constexpr int rank = decltype(kernel.tiles())::rank;
  constexpr int width = rank == 2 ? side : group_size;
  const auto groups = static_cast<int>(kernel.tiles().size() / group_size);
  const int groups_in_row = kernel.tiles()[rank - 1] / width;
#pragma omp parallel for
  for (int group = 0; group < groups; ++group) {
    // An odd size spreads the stacks over the cache, which is to the peer's advantage.
    thread_local context::pooled_fixedsize_stack stacks((std::size_t{64} << 10) + 448);
    thread_local std::vector<context::fiber> fibers(group_size);
    for (int me = 0; me < group_size; ++me) {
      fibers[me] = context::fiber(std::allocator_arg, stacks, [&, me](context::fiber&& scheduler) {
        fiber_index t = {{}, {me / width, 0}, {group / groups_in_row, 0}, {&scheduler}};
        t.local[rank - 1] = me % width;
        t.tile[rank - 1] = group % groups_in_row;
        for (int d = 0; d < rank; ++d) t.global[d] = t.tile[d] * width + t.local[d];
        kernel(t);
        return std::move(scheduler);
      });
    }
    while (fibers.front()) {
      for (context::fiber& each : fibers) each = std::move(each).resume();
    }
  }
}

}  // namespace bench
