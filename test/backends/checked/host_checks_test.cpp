// What `checked` finds in the host's own code, with no plugin.
#include "support/test.hpp"

#include <hc/soa.hpp>

#include <csignal>
#include <cstdlib>

#include <sys/mman.h>

namespace test {
namespace {

const std::vector<variable> on_checked = {{"HC_DEVICE", "checked"}};

HC_SOA(sample, HC_COLUMN(int, value));

TEST(host_subscript, is_checked_before_and_after_a_launch) {
  in_new_process(on_checked, [] {
    const hc::array_view<int, 2> grid(2, 4);
    const auto expect_checks = [&] {
      grid(1, 3) = 1;
      EXPECT_ERROR(hc::runtime_exception, grid(0, 4) = 1, "index (0, 4) is outside the view's extent (2, 4)");
      EXPECT_ERROR(hc::runtime_exception, grid[1].section(1, 2)[-1] = 1, "index (-1)", "extent (2)");
      EXPECT_ERROR(hc::runtime_exception, *grid.end() = 1, "index (8)", "extent (8)");
    };
    expect_checks();
    hc::parallel_for_each(grid.extent, [=](hc::index<2> i) { grid[i] = 0; });
    expect_checks();

    hc::array<int> owner(3);
    EXPECT_ERROR(hc::runtime_exception, owner[3] = 1, "index (3)");
    hc::collection<sample> rows(5);
    rows.view()[4].value() = 1;
    EXPECT_ERROR(hc::runtime_exception, rows.view()[5].value() = 1, "row 5");
  });
}

TEST(host_subscript, is_checked_once_the_program_makes_checked_the_default) {
  in_new_process({{"HC_DEVICE", "cpu"}}, [] {
    ASSERT_TRUE(hc::accelerator::set_default(L"checked"));
    EXPECT_ERROR(hc::runtime_exception, hc::array_view<int>(4)[4] = 1, "index (4)");
  });
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(device_memory, warns_once_when_the_host_touches_it_and_keeps_the_data) {
  const std::string printed = in_new_process(on_checked, [] {
    const auto data = hc::allocate_unique<int>(8, hc::memory::device);
    const hc::accelerator_view queue = new_queue();
    for (int value = 0; value < 4; ++value) queue.fill_async(data.get(), value, 8);
    queue.wait();
    const volatile int* const on_device = data.get();
    EXPECT_EQ(on_device[2], 3);
    queue.fill_async(data.get(), 9, 8).get();
    EXPECT_EQ(on_device[3], 9);
  });
  EXPECT_TRUE(mentions(printed, {"the host touches offset 8 of an allocation of 32 bytes of device memory"}));
  EXPECT_EQ(printed.find("hc: warning"), printed.rfind("hc: warning"));
}

TEST(device_memory, is_out_of_a_host_task_s_reach_too) {
  const std::string printed = in_new_process(on_checked, [] {
    const auto data = hc::allocate_unique<int>(1, hc::memory::device);
    const hc::accelerator_view queue = new_queue();
    queue.fill_async(data.get(), 1, 1);
    queue.host_task([target = data.get()] { *target = 2; }).get();
  });
  EXPECT_TRUE(mentions(printed, {"the host touches offset 0"}));
}

TEST(device_memory, leaves_other_faults_to_the_program_s_handler) {
  const std::string printed = in_new_process(on_checked, [] {
    ASSERT_NE(std::signal(SIGSEGV, [](int) { std::_Exit(EXIT_SUCCESS); }), SIG_ERR);
    const auto data = hc::allocate_unique<int>(1, hc::memory::device);
    *static_cast<volatile int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
    FAIL();
  });
  EXPECT_EQ(printed, "");
}
#endif

TEST(device_memory, has_room_for_any_number_of_small_blocks) {
  const hc::accelerator device("checked");
  std::vector<hc::unique_ptr<int>> blocks;
  blocks.reserve(1100);
  while (blocks.size() < 1100) blocks.push_back(hc::allocate_unique<int>(1, hc::memory::device, device));
  const hc::accelerator_view queue = device.create_view();
  queue.fill_async(blocks.front().get(), 7, 1);
  queue.copy_async(blocks.front().get(), blocks.back().get(), sizeof(int));
  int result = 0;
  queue.copy(blocks.back().get(), &result, sizeof(int));
  EXPECT_EQ(result, 7);
}

hc::completion_future write_after(const hc::completion_future& earlier, const hc::array_view<int>& view) {
  return earlier.then(new_queue(), view.extent, [=](hc::index<1> i) { view[i] = 2; }, "writer");
}

TEST(held_back_writer, is_named_when_the_host_reads_its_view) {
  const std::string printed = in_new_process(on_checked, [] {
    const hc::array_view<int> data(4);
    data[0] = 1;
    hc::promise<void> go;
    const hc::completion_future written = write_after(go.get_future(), data);
    EXPECT_EQ(data[0], 1);
    EXPECT_EQ(hc::array_view<const int>(data)[0], 1);
    go.set_value();
    written.get();
    EXPECT_EQ(data[0], 2);
  });
  EXPECT_TRUE(mentions(printed, {"launch of writer on checked, which writes it, is held back", "host_task"}));
  EXPECT_EQ(printed.find("hc: warning"), printed.rfind("hc: warning"));
}

TEST(held_back_writer, is_named_when_a_host_task_overtakes_it) {
  const std::string printed = in_new_process(on_checked, [] {
    const hc::array_view<int> data(4);
    data[0] = 1;
    hc::promise<void> go;
    const hc::completion_future written = write_after(go.get_future(), data);
    EXPECT_EQ(new_queue().host_task([=] { return data[0]; }).get(), 1);
    go.set_value();
    written.get();
  });
  EXPECT_TRUE(mentions(printed, {"a host task uses a view while the launch of writer on checked"}));
}

TEST(held_back_writer, is_no_matter_for_a_host_task_that_is_ordered_with_it) {
  const std::string printed = in_new_process(on_checked, [] {
    const hc::array_view<int> data(4);
    const hc::accelerator_view queue = new_queue();
    hc::promise<void> go;
    const hc::completion_future written = write_after(go.get_future(), data);
    queue.create_blocking_marker(written);
    const hc::future<int> read = queue.host_task([=] { return data[0]; });
    const hc::completion_future written_again = write_after(read.then([](int) {}), data);
    go.set_value();
    EXPECT_EQ(read.get(), 2);
    written_again.get();
  });
  EXPECT_EQ(printed, "");
}

TEST(held_back_writer, is_no_matter_for_other_elements_for_its_own_input_or_once_it_is_released) {
  const std::string printed = in_new_process(on_checked, [] {
    const hc::array_view<int> data(4);
    hc::promise<void> go;
    const hc::completion_future prepared = go.get_future().then([=] { data[0] = 1; });
    const hc::completion_future written = write_after(prepared, data.section(0, 2));
    data.section(2, 2)[0] = 5;
    go.set_value();
    written.get();
    EXPECT_EQ(data[0] + data[2], 7);
  });
  EXPECT_EQ(printed, "");
}

}  // namespace
}  // namespace test
