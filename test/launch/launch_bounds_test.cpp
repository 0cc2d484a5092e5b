// The launch bound that a grid-launch function states holds on every accelerator.
#include "support/test.hpp"

#include <hc/query.hpp>

namespace test {
namespace {

HC_FN void note_group(const hc::grid_launch_parm& lp, int* items) {
  items[lp.gridIdx[0]] = lp.groupDim[0] * lp.groupDim[1];
}

HC_BOUNDED_GRID_LAUNCH(96, bounded, const hc::grid_launch_parm& lp, int* items) { note_group(lp, items); }

TEST(launch_bounds, allow_groups_up_to_the_bound) {
  const buffer<int> items(192);
  bounded({.gridDim = {192, 1, 1}, .groupDim = {96}}, items.get()).get();
  EXPECT_EQ(items.count_of(96), 192U);
  EXPECT_EQ(hc::query(bounded).max_group_size, 96);
}

TEST(launch_bounds, limit_the_group_that_hc_chooses) {
  const buffer<int> items(1000);
  bounded({.gridDim = {1000, 1, 1}}, items.get()).get();
  EXPECT_LE(items[0], 96);
  EXPECT_EQ(items.count_of(hc::query(bounded).group_size), 1000U);
}

TEST(launch_bounds, refuse_a_larger_group) {
  EXPECT_ERROR(hc::invalid_compute_domain, bounded({.groupDim = {49, 2}}, nullptr), "bounded",
               "98 items exceeds this kernel's launch bound of 96");
  EXPECT_ERROR(hc::invalid_compute_domain, (hc::grid_launch<note_group, 32>({.groupDim = {33}}, nullptr)),
               "note_group", "launch bound of 32");
  EXPECT_ERROR(hc::invalid_compute_domain, hc::query(bounded, {}, {.group_size = 97}), "limit of 96");
}

TEST(launch_bounds, leave_every_size_to_a_kernel_that_states_none) {
  for (const int size : {256, 257, 1024}) {
    const buffer<int> items(size);
    hc::grid_launch<note_group>({.groupDim = {size}}, items.get()).get();
    EXPECT_EQ(items.count_of(size), items.values().size());
  }
}

}  // namespace
}  // namespace test
