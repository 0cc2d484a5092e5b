#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

namespace test {
namespace {

using hc::side;

/// A stage as the buffer's own operations spell it, or as its accessors do.
void append(side where, bool by_accessor, const hc::accelerator_view& queue, hc::buffer<int>& number,
            int digit) {
  if (!by_accessor) number.sync(where);
  int* const data = by_accessor ? number.write(where) : number.get(where);
  if (where == side::host) {
    *data = *data * 10 + digit;
  } else {
    append_digit(grid_on(queue), data, digit);
  }
  if (!by_accessor) number.set_clean(where);
}

TEST(two_sided_buffer, stages_mix_in_any_order_with_the_fewest_copies) {
  const hc::accelerator_view queue = new_queue();
  for (int order = 0; order < 32; ++order) {
    transfer_meter meter{hc::accelerator()};
    hc::buffer<int> number(1, queue);
    *number.overwrite(side::host) = 9;
    std::uint64_t crossings = 0;
    side previous = side::host;
    for (int stage = 0; stage < 4; ++stage) {
      const side where = (order >> stage & 1) != 0 ? side::device : side::host;
      crossings += std::exchange(previous, where) != where ? 1 : 0;
      append(where, order >= 16, queue, number, stage);
    }
    EXPECT_EQ(*number.read(side::host), 90123);
    meter.take();
    EXPECT_EQ(meter.copies, hc::accelerator().name() == "cpu" ? 0 : crossings + crossings % 2);
  }
}

TEST(two_sided_buffer, get_neither_copies_nor_refuses_and_overwrite_does_not_copy) {
  const hc::accelerator device = with_own_memory();
  const hc::accelerator_view queue = device.create_view();
  transfer_meter meter(device);
  hc::buffer<int> number(1, queue);
  *number.write(side::host) = 1;
  queue.fill_async(number.overwrite(side::device), 2, 1);
  EXPECT_EQ(*number.get(side::host), 1);
  *number.overwrite(side::host) = 3;
  EXPECT_EQ(meter.take(), moved{});

  number.sync(side::device);
  number.sync(side::device);
  number.set_clean(side::device, false);
  number.sync(side::device);
  EXPECT_EQ(meter.take(), (moved{2 * sizeof(int), 0}));
}

TEST(two_sided_buffer, sync_is_ordered_on_its_queue) {
  const hc::accelerator_view queue = with_own_memory().create_view();
  const buffer<int> seen;
  hc::buffer<int> number(1, queue);
  *number.write(side::host) = 1;
  number.sync(side::device);
  queue.wait();
  const gate shut;
  shut.block(queue);
  queue.copy_async(number.get(side::device), seen.get(), sizeof(int));
  *number.get(side::host) = 2;
  number.set_clean(side::host);
  number.sync(side::device);
  shut.open();
  queue.wait();
  EXPECT_EQ(seen[0], 1);
}

TEST(two_sided_buffer, freeing_a_side_loses_nothing_that_the_other_can_keep) {
  const hc::accelerator_view queue = new_queue();
  hc::buffer<int> number(1, queue);
  *number.write(side::host) = 1;
  number.allocate(side::device);
  number.free(side::host);
  append_digit(grid_on(queue), number.write(side::device), 2);
  number.allocate(side::host);
  const int* const on_device = number.get(side::device);
  number.free(side::device);
  EXPECT_EQ(hc::query_pointer(on_device).has_value(), on_device == number.get(side::host));
  EXPECT_EQ(*number.read(side::host), 12);

  hc::buffer<int> empty(0, queue);
  EXPECT_EQ(empty.write(side::device), nullptr);
  empty = std::move(number);
  EXPECT_EQ(empty.size(), 1U);
}

TEST(two_sided_buffer, after_sync_the_host_may_write_although_an_upload_was_pending) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_DELAY", "10000000"}}, [] {
    const hc::accelerator_view queue = new_queue();
    const buffer<int> seen;
    hc::buffer<int> number(1, queue);
    *number.write(side::host) = 1;
    queue.copy_async(number.read(side::device), seen.get(), sizeof(int));
    number.sync(side::host);
    *number.get(side::host) = 99;
    queue.wait();
    EXPECT_EQ(seen[0], 1);
  });
}

}  // namespace
}  // namespace test
