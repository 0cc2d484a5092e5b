// Footprints, index spaces, box maps and plans, beside arrays with one entry for each byte.
#include "coherence/plan.hpp"
#include "future/manual_node.hpp"
#include "queue/registry.hpp"
#include "support/views.hpp"

#include <random>
#include <set>

namespace test {
namespace {

using namespace hc::detail;

footprint footprint_of(std::size_t offset, std::size_t element_bytes, const std::vector<int>& extents,
                       const std::vector<std::int64_t>& strides) {
  return {offset, {element_bytes, static_cast<int>(extents.size()), extents.data(), strides.data(), 0, true}};
}

std::set<std::size_t> bytes_in(const footprint& part) {
  std::set<std::size_t> bytes = {part.offset};
  for (const axis& each : part.axes) {
    for (const std::size_t inner : std::set(bytes)) {
      for (std::size_t step = 1; step < each.count; ++step) bytes.insert(inner + step * each.stride);
    }
  }
  return bytes;
}

class random_footprints {
 public:
  static constexpr std::size_t bytes = 600;

  explicit random_footprints(unsigned seed) : random_(seed) {}

  std::size_t pick(std::size_t count) { return random_() % count; }

  /// Its strides need not divide each other, and its axes may interleave or overlap.
  footprint next() {
    constexpr std::int64_t usual[] = {0, 1, 2, 3, 6, 7, 12, 24, 25, 48, 96};
    for (;;) {
      std::vector<int> extents(1 + pick(4));
      std::vector<std::int64_t> strides(extents.size());
      for (int& each : extents) each = 1 + static_cast<int>(pick(pick(3) == 0 ? 40 : 5));
      for (std::int64_t& each : strides) each = usual[pick(std::size(usual))];
      footprint part = footprint_of(0, 1 + pick(2), extents, strides);
      if (part.hull().size() > bytes) continue;
      part.offset = pick(bytes - part.hull().size() + 1);
      return part;
    }
  }

 private:
  std::mt19937 random_;
};

TEST(boxes, a_footprint_merges_the_axes_that_continue_each_other) {
  using axes = decltype(footprint::axes);
  EXPECT_EQ(footprint_of(0, 8, {4, 5, 6}, {30, 6, 1}).axes, (axes{{960, 1}}));
  EXPECT_EQ(footprint_of(0, 8, {4, 5, 6}, {1, 4, 20}).axes, (axes{{960, 1}}));
  EXPECT_EQ(footprint_of(0, 8, {4, 5, 1}, {30, 6, 1}).axes, (axes{{8, 1}, {20, 48}}));
  EXPECT_EQ(footprint_of(0, 4, {9, 3}, {0, 2}).axes, (axes{{4, 1}, {3, 8}}));
  EXPECT_TRUE(footprint_of(0, 4, {9, 0}, {7, 2}).is_empty());
  EXPECT_FALSE(footprint_of(0, 1, {3, 3}, {2, 3}).is_nested());
}

TEST(boxes, cover_exactly_the_bytes_of_any_footprint_in_any_space) {
  random_footprints random(1);
  for (int round = 0; round < 2000; ++round) {
    const index_space flat(random.bytes);
    const index_space space = flat.with_strides_of(random.next()).value_or(flat);
    const footprint part = random.next();
    box_list boxes;
    ASSERT_TRUE(space.cover(part, boxes));
    std::set<std::size_t> covered;
    for (const byte_box& each : boxes) covered.merge(bytes_in(space.footprint_of(each)));
    ASSERT_EQ(covered, bytes_in(part)) << "round " << round;
  }
}

TEST(boxes, a_map_agrees_with_an_array_while_its_space_changes) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    random_footprints random(seed);
    const auto data = make_ref<storage>(random.bytes);
    std::set<std::size_t> expected;
    for (int step = 0; step < 60; ++step) {
      const footprint part = random.pick(20) == 0 ? data->whole() : random.next();
      data->adapt_to(part);
      if (random.pick(2) == 0) {
        data->host.state.validate(data->region_of(part));
        expected.merge(bytes_in(part));
      } else {
        data->host.state.invalidate(data->region_of(part));
        for (const std::size_t each : bytes_in(part)) expected.erase(each);
      }
      const region valid = data->host.state.validity().select(data->region_of(data->whole()), true);
      std::set<std::size_t> found;
      for (const byte_box& each : valid.boxes) found.merge(bytes_in(valid.space->footprint_of(each)));
      ASSERT_EQ(found, expected) << "seed " << seed << ", step " << step;
    }
  }
}

/// The boxes of the state after all faces, the interior and every other element of a cube have been used.
std::size_t boxes_after_halo_exchange(int side) {
  const std::int64_t row = side;
  const auto size = static_cast<std::size_t>(side);
  const std::vector<std::int64_t> strides = {row * row, row, 1};
  const auto data = make_ref<storage>(8 * size * size * size);
  std::vector<footprint> parts = {
      footprint_of(8 * (size * size + size + 1), 8, {side - 2, side - 2, side - 2}, strides)};
  for (std::size_t d = 3; d-- > 0;) {
    std::vector<int> face = {side, side, side};
    face[d] = 1;
    parts.push_back(footprint_of(0, 8, face, strides));
    parts.push_back(footprint_of(8 * (size - 1) * static_cast<std::size_t>(strides[d]), 8, face, strides));
  }
  parts.push_back(footprint_of(8, 8, {side, side, side / 2}, {row * row, row, 2}));

  std::size_t boxes = 0;
  for (bool is_valid = true; const footprint& each : parts) {
    data->adapt_to(each);
    const region where = data->region_of(each);
    std::exchange(is_valid, !is_valid) ? data->host.state.validate(where)
                                       : data->host.state.invalidate(where);
    boxes += where.boxes.size();
  }
  data->host.state.validity().visit(data->region_of(data->whole()), [&](const byte_box&, bool) { ++boxes; });
  return boxes;
}

TEST(boxes, their_number_does_not_depend_on_the_size) {
  EXPECT_LT(boxes_after_halo_exchange(32), 60U);
  EXPECT_EQ(boxes_after_halo_exchange(256), boxes_after_halo_exchange(32));
  EXPECT_EQ(boxes_after_halo_exchange(3000), boxes_after_halo_exchange(32));
}

TEST(boxes, a_reshaped_view_takes_over_the_index_space_once_the_old_shape_is_idle) {
  constexpr std::int64_t side = 33;
  const auto data = make_ref<storage>(4 * side * side * side);
  const footprint interior = footprint_of(0, 4, {31, 31, 31}, {side * side, side, 1});
  const footprint red = footprint_of(0, 4, {33 * 33 * 33 / 2}, {2});
  for (const footprint& each : {interior, red, interior, red}) {
    data->adapt_to(each);
    EXPECT_LE(data->region_of(each).boxes.size(), 4U);
  }
}

struct unfinished_work final : manual_node {
  unfinished_work() : manual_node(host_queue()) {}
};

TEST(boxes, finished_rows_do_not_burden_the_columns_after_them) {
  const hc::accelerator_view queue = queue_on("cpu");
  const hc::array_view<int, 2> grid(100, 100);
  for (int row = 0; row < 100; ++row) assign(queue, grid.section(row, 0, 1, 100), row);
  queue.wait();
  for (int column = 0; column < 10; ++column) assign(queue, grid.section(0, column, 100, 1), column);
  queue.wait();
  const storage& data = storage::of(view_access::link_of(grid).record);
  int boxes = 0;
  data.host.state.writers().visit(data.all(), [&](const byte_box&, const ref<node>&) { ++boxes; });
  EXPECT_LE(boxes, 11);
}

TEST(plan, names_the_stale_part_and_its_writer_and_changes_nothing) {
  std::vector<std::byte> on_host(800);
  std::vector<std::byte> on_device(800);
  const auto data = make_ref<storage>(on_host.size());
  data->host.data = on_host.data();
  replica& copy = data->add_replica(find_device("checked"), data->whole(), on_device.data(), nullptr);
  const footprint columns = footprint_of(16, 8, {10, 3}, {10, 1});
  const footprint first_column = footprint_of(16, 8, {10}, {10});
  data->adapt_to(columns);
  auto* const writer = new unfinished_work;
  data->keep_only(data->host, data->whole(), data->region_of(data->whole()));
  data->host.state.set_writer(data->region_of(columns), writer);
  copy.state.validate(data->region_of(first_column));

  for (int again = 0; again < 2; ++again) {
    const std::vector<planned_transfer> plan = plan_fetch(copy, columns, data->region_of(columns));
    ASSERT_EQ(plan.size(), 1U);
    EXPECT_EQ(plan[0].pieces, std::vector{footprint_of(24, 8, {10, 2}, {10, 1})});
    ASSERT_EQ(plan[0].dependencies.size(), 1U);
    EXPECT_EQ(plan[0].dependencies[0].earlier.get(), writer);
    EXPECT_TRUE(plan[0].dependencies[0].carries_data);
    const copy_list copies = plan[0].copies();
    ASSERT_EQ(copies.size(), 1U);
    EXPECT_EQ(copies[0].destination, &on_device[24]);
    EXPECT_EQ(std::tuple(copies[0].bytes, copies[0].rows, copies[0].source_pitch), std::tuple(16U, 10U, 80U));
  }
  EXPECT_TRUE(plan_fetch(copy, first_column, data->region_of(first_column)).empty());
  writer->complete({});
  writer->release_handle();
}

}  // namespace
}  // namespace test
