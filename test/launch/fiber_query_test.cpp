// What `hc::query` says about fibers. That depends on the compiler, so this file is built as kernels are.
#include "support/hidden_wait.hpp"
#include "support/test.hpp"

#include <hc/query.hpp>

#include <optional>

namespace test {
namespace {

constexpr bool has_plugin = HC_DETAIL_HAS_PLUGIN != 0;

/// Sanitizers add calls, which spoil the compiler's proof that a kernel cannot wait.
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(HC_DETAIL_THREAD_SANITIZER)
constexpr bool has_proofs = false;
#elif defined(__clang__)
constexpr bool has_proofs = !__has_feature(address_sanitizer);
#else
constexpr bool has_proofs = true;
#endif

HC_GRID_LAUNCH(fill_cells, const hc::grid_launch_parm& lp, int* cells) { cells[lp.gridIdx[0]] = 1; }

HC_GRID_LAUNCH(wait_once, const hc::grid_launch_parm& lp) { lp.barrier(); }

template <class Kernel, class Domain>
std::optional<bool> uses_fibers(const Kernel& kernel, const Domain& domain, const char* accelerator = "cpu") {
  return hc::query(kernel, domain, hc::accelerator(accelerator)).uses_fibers;
}

std::optional<bool> only_with_plugin(bool answer) {
  return has_plugin ? std::optional(answer) : std::nullopt;
}

TEST(query_of_fibers, is_false_without_groups_and_in_the_phase_form) {
  const hc::array_view<int> cells(64);
  const auto phases = [=](const hc::group<8>& g) {
    g.for_each_item([&](hc::item<1> it) { cells[it.global] = 1; });
  };
  EXPECT_EQ(uses_fibers([](int /*i*/) {}, 64), false);
  EXPECT_EQ(uses_fibers(phases, cells.extent.tile<8>()), false);
  EXPECT_EQ(uses_fibers(phases, cells.extent.tile<8>(), "checked"), true);
}

TEST(query_of_fibers, is_false_for_a_kernel_that_cannot_wait_and_runs_no_item) {
  if (!has_proofs) GTEST_SKIP();
  std::vector<int> data(64);
  const hc::array_view<int> cells(64, data);
  const auto with_view = [=](const hc::tiled_index<1>& t) { cells[t] = 1; };
  const auto with_reference = [&data](const hc::tiled_index<1>& t) { data[t.global[0]] = 1; };
  EXPECT_EQ(uses_fibers(with_view, cells.extent.tile(8)), false);
  EXPECT_EQ(uses_fibers(with_view, cells.extent.tile<8>()), false);
  EXPECT_EQ(uses_fibers(with_reference, cells.extent.tile(8)), false);
  EXPECT_EQ(hc::query(fill_cells, hc::accelerator("cpu")).uses_fibers, false);
  EXPECT_EQ(cells[0], 0);
}

TEST(query_of_fibers, is_known_for_a_barrier_only_with_the_plugin) {
  const hc::tiled_extent<1> tiles = hc::extent<1>(64).tile(8);
  EXPECT_EQ(uses_fibers([](const hc::tiled_index<1>& t) { hidden_wait(t.barrier); }, tiles),
            only_with_plugin(true));
  if (!has_proofs) return;
  EXPECT_EQ(uses_fibers([](const hc::tiled_index<1>& t) { t.barrier.wait(); }, tiles),
            only_with_plugin(false));
  EXPECT_EQ(hc::query(wait_once, hc::accelerator("cpu")).uses_fibers, only_with_plugin(false));
}

}  // namespace
}  // namespace test
