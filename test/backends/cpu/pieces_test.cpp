#include "backends/cpu/pieces.hpp"
#include "base/shuffle.hpp"
#include "support/test.hpp"

#include <climits>
#include <random>

namespace test {
namespace {

using namespace hc::detail;

/// Counts the visits of each item of a small grid.
bool count_visits(const void* body, const launch_shape& shape, const item_box& box) {
  auto& visits = *static_cast<std::vector<int>*>(const_cast<void*>(body));
  for (std::int64_t z = box.first[2]; z < box.last[2]; ++z) {
    for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
      for (std::int64_t x = box.first[0]; x < box.last[0]; ++x)
        ++visits.at((z * shape.grid[1] + y) * shape.grid[0] + x);
    }
  }
  return true;
}

TEST(pieces, cover_a_random_grid_once_for_any_pool) {
  std::mt19937 random(5);
  kernel_code code = {};
  code.run_on_cpu = count_visits;
  for (int round = 0; round < 300; ++round) {
    launch_shape shape;
    for (int d = 0; d < 3; ++d) {
      shape.group[d] = 1 + static_cast<int>(random() % 3);
      shape.grid[d] = static_cast<std::int64_t>(1 + random() % 24);
    }
    std::vector<int> visits(shape.grid[0] * shape.grid[1] * shape.grid[2]);
    const work task = launch_work{&code, &visits, shape};
    const cpu::partition parts = cpu::cut(task, 1 + static_cast<int>(random() % 20));
    for (std::uint32_t first = 0; first < parts.pieces;) {
      const auto last = std::min(parts.pieces, first + 1 + static_cast<std::uint32_t>(random() % 9));
      cpu::run_pieces(task, parts, first, last);
      first = last;
    }
    ASSERT_EQ(std::count(visits.begin(), visits.end(), 1), std::ssize(visits)) << "round " << round;
  }
}

TEST(pieces, of_the_largest_grid_can_be_counted) {
  for (const int threads : {1, 2, 4096}) {
    const cpu::partition parts =
        cpu::cut(launch_work{nullptr, nullptr, {.grid = {INT64_MAX, 1, 1}, .group = {1, 1, 1}}}, threads);
    EXPECT_TRUE(parts.pieces >= 1 && parts.pieces <= 0xFFFF);
    EXPECT_EQ((INT64_MAX - 1) / parts.units_per_piece + 1, parts.pieces);
  }
}

TEST(group_divider, is_exact_for_every_group_size) {
  for (int size = 1; size <= 1024; ++size) {
    const group_divider divide(size);
    const int last_multiple = INT_MAX / size * size;
    for (const int value : {0, size - 1, size, 12345678, last_multiple - 1, last_multiple, INT_MAX}) {
      ASSERT_EQ(divide(value), value / size) << value << " / " << size;
    }
  }
}

TEST(shuffle, is_a_permutation_of_any_count) {
  for (const int count : {1, 2, 3, 7, 64, 65, 1000, 1024}) {
    const shuffle order(count, static_cast<std::uint64_t>(count));
    std::vector<int> seen(count);
    for (int position = 0; position < count; ++position) ++seen.at(order[position]);
    EXPECT_EQ(std::count(seen.begin(), seen.end(), 1), count);
  }
}

}  // namespace
}  // namespace test
