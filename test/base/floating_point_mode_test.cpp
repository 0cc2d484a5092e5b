// Kernels on a CPU, and continuations, compute in the mode that their caller had.
#include "support/gate.hpp"
#include "support/hidden_wait.hpp"

#include <hc/algorithm.hpp>
#include <hc/wavefront.hpp>

#include <array>
#include <atomic>
#include <cfenv>

namespace test {
namespace {

/// The rounding direction and the traps that are enabled.
int current_mode() { return std::fegetround() | fegetexcept() << 16; }

/// Each item, and then a continuation, notes its mode.
hc::completion_future note_modes(const hc::accelerator_view& queue, std::vector<int>& modes) {
  int* const out = modes.data();
  const hc::extent<1> items(256);
  hc::parallel_for_each(queue, items, [=](hc::index<1> i) { out[i[0]] = current_mode(); });
  hc::parallel_for_each(queue, items.tile<16>(), [=](const hc::tiled_index<1>& at) {
    at.barrier.wait();
    out[256 + at.global[0]] = current_mode();
  });
  return hc::generate(hc::par.on(queue), modes.begin() + 512, modes.end() - 1, [] { return current_mode(); })
      .then([&modes] { modes.back() = current_mode(); });
}

TEST(floating_point_mode, is_the_callers_at_the_launch_on_every_thread_and_fiber) {
  const int usual = current_mode();
  for (const char* const name : {"cpu", "checked"}) {
    const hc::accelerator_view queue = queue_on(name);
    for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST}) {
      std::vector<int> modes(5000, -1);
      host_gate shut;
      queue.create_blocking_marker(shut.future());
      std::fesetround(rounding);
      std::feclearexcept(FE_ALL_EXCEPT);
      if (rounding == FE_UPWARD) feenableexcept(FE_DIVBYZERO);
      const int wanted = current_mode();
      const hc::completion_future done = note_modes(queue, modes);
      std::fesetenv(FE_DFL_ENV);
      shut.open();
      done.get();
      EXPECT_EQ(std::ranges::count(modes, wanted), 5000) << name;
      EXPECT_EQ(current_mode(), usual);
    }
  }
}

TEST(floating_point_mode, that_a_kernel_changes_reaches_no_other_launch) {
  const hc::accelerator_view queue = queue_on("cpu");
  const int usual = current_mode();
  hc::parallel_for_each(queue, hc::extent<1>(256).tile<16>(), [](const hc::tiled_index<1>& at) {
    at.barrier.wait();
    std::fesetround(FE_DOWNWARD);
  }).get();
  std::vector<int> modes(5000, -1);
  note_modes(queue, modes).get();
  EXPECT_EQ(std::ranges::count(modes, usual), 5000);
}

TEST(floating_point_mode, that_an_item_on_a_fiber_sets_stays_its_own) {
  for (const char* const name : {"cpu", "checked"}) {
    std::atomic<int> right = 0;
    hc::parallel_for_each(queue_on(name), hc::extent<1>(64).tile(16), [&](const hc::tiled_index<1>& at) {
      right += std::fegetround() == FE_TONEAREST ? 1 : 0;
      hidden_wait(at.barrier);
      const int own = std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD}[at.local[0] % 3];
      std::fesetround(own);
      hidden_wait(at.barrier);
      right += std::fegetround() == own ? 1 : 0;
      hc::wavefront(at).any(true);
      right += std::fegetround() == own ? 1 : 0;
    }).get();
    EXPECT_EQ(right, 3 * 64) << name;
  }
}

}  // namespace
}  // namespace test
