#include "backends/hip/grid_split.hpp"

#include "device/work.hpp"
#include "support/test.hpp"

#include <array>
#include <map>
#include <random>

namespace test {
namespace {

using namespace hc::detail;
using hip::grid_split;

constexpr hip::block_limits hardware = {INT32_MAX, 65535, 65535};

TEST(grid_split, a_grid_that_fits_is_one_launch) {
  const grid_split split({.grid = {1000, 30, 1}, .group = {256, 4, 1}}, hardware);
  ASSERT_EQ(split.size(), 1);
  EXPECT_EQ(split[0].blocks, (std::array<std::uint32_t, 3>{4, 8, 1}));
  EXPECT_EQ(split[0].slice.shape.grid[0], 1000);
}

TEST(grid_split, stays_below_two_to_the_32_items_along_a_dimension) {
  const grid_split split({.grid = {(std::int64_t{1} << 32) + 5, 1, 1}, .group = {256, 1, 1}}, hardware);
  ASSERT_EQ(split.size(), 2);
  EXPECT_EQ(split[0].blocks[0], (1U << 24) - 1);
  EXPECT_EQ(split[1].blocks[0], 2U);
  EXPECT_EQ(split[1].slice.first_group[0], (1 << 24) - 1);
}

TEST(grid_split, stays_within_the_block_limits) {
  const grid_split along_x({.grid = {(std::int64_t{1} << 31) + 1, 1, 1}, .group = {1, 1, 1}}, hardware);
  ASSERT_EQ(along_x.size(), 2);
  EXPECT_EQ(along_x[1].blocks[0], 2U);
  const grid_split along_y_and_z({.grid = {1, 131072, 65536}, .group = {1, 1, 1}}, hardware);
  ASSERT_EQ(along_y_and_z.size(), 6);
  EXPECT_EQ(along_y_and_z[5].blocks, (std::array<std::uint32_t, 3>{1, 2, 1}));
}

TEST(grid_split, covers_each_group_of_a_random_grid_once) {
  std::mt19937 random(11);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int round = 0; round < 200; ++round) {
    const launch_shape shape = {.grid = {up_to(40), up_to(20), up_to(10)},
                                .group = {up_to(5), up_to(4), up_to(3)}};
    const hip::block_limits limits = {up_to(9), up_to(5), up_to(4)};
    const grid_split split(shape, limits);
    std::vector<int> visits(group_count(shape));
    for (std::int64_t number = 0; number < split.size(); ++number) {
      const auto [blocks, slice] = split[number];
      for (int d = 0; d < 3; ++d) ASSERT_TRUE(blocks[d] >= 1 && blocks[d] <= limits[d]);
      for (std::uint32_t block = 0; block < blocks[0] * blocks[1] * blocks[2]; ++block) {
        const std::int64_t x = slice.first_group[0] + block % blocks[0];
        const std::int64_t y = slice.first_group[1] + block / blocks[0] % blocks[1];
        const std::int64_t z = slice.first_group[2] + block / blocks[0] / blocks[1];
        ++visits.at((z * groups_along(shape, 1) + y) * groups_along(shape, 0) + x);
      }
    }
    ASSERT_EQ(std::count(visits.begin(), visits.end(), 1), std::ssize(visits)) << "round " << round;
  }
}

TEST(gpu_group, follows_the_grid_and_the_kernel_limit) {
  const auto chosen = [](std::int64_t x, std::int64_t y, std::int64_t z, int most) {
    launch_shape shape = {.grid = {x, y, z}};
    choose_gpu_group(shape, most);
    return std::array{shape.group[0], shape.group[1], shape.group[2]};
  };
  EXPECT_EQ(chosen(1 << 20, 9, 9, 1024), (std::array{256, 1, 1}));
  EXPECT_EQ(chosen(2, 131072, 1, 1024), (std::array{2, 128, 1}));
  EXPECT_EQ(chosen(1, 1, 70001, 1024), (std::array{1, 1, 64}));
  EXPECT_EQ(chosen(1 << 20, 1, 1, 96), (std::array{64, 1, 1}));
}

}  // namespace
}  // namespace test
