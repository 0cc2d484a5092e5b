// The present table's rules, its errors, and its use from several queues and threads.
#include "present/helpers.hpp"
#include "support/gate.hpp"

#include <hc/profile.hpp>

#include <thread>

namespace {

using hc::presence_counts;
using test::moved;
using test::on_device;
using test::range_text;
using test::set_on_device;

struct holder {
  int* data;
  int tag;
};

TEST(present_table, copies_only_at_the_first_entry_and_the_last_exit) {
  const hc::data_environment env = test::separate_environment();
  test::transfer_meter meter(env.get_accelerator_view().get_accelerator());
  int values[4] = {1, 2, 3, 4};
  holder parent = {values, 0};
  env.copyin(values, 4);
  values[0] = 9;
  EXPECT_EQ(env.copyin(&values[1], 2), env.device_ptr(&values[0]) + 1);
  EXPECT_EQ(meter.take(), (moved{.to_device = sizeof(values)}));
  EXPECT_EQ(on_device(env, values[0]), 1);

  env.create(&parent, 1);
  env.attach(&parent.data);
  env.attach(&parent.data);
  env.detach(&parent.data);
  EXPECT_EQ(on_device(env, parent.data), env.device_ptr(parent.data));
  env.detach(&parent.data);
  EXPECT_EQ(on_device(env, parent.data), parent.data);
  env.remove(&parent, 1);

  set_on_device(env, values[2], 30);
  set_on_device(env, values[3], 40);
  env.copyout(values, 4);
  EXPECT_EQ(values[2], 3);
  env.copyout(&values[2], 1);
  EXPECT_EQ(std::vector(values, values + 4), (std::vector{9, 2, 30, 4}));
  EXPECT_FALSE(env.is_present(values));
}

TEST(present_table, names_the_ranges_of_an_error) {
  const hc::data_environment env(test::new_queue());
  std::vector<int> storage(10);
  int* const p = storage.data();
  env.copyin(p + 2, 4);
  const std::string present = range_text(p + 2, p + 6);
  EXPECT_ERROR(hc::runtime_exception, env.copyin(p, 10), "copyin on", range_text(p, p + 10),
               "partly overlaps", present);
  EXPECT_ERROR(hc::runtime_exception, env.create(p + 5, 2), range_text(p + 5, p + 7), present);
  EXPECT_ERROR(hc::runtime_exception, env.copyout(p + 1, 2), "copyout", present);
  EXPECT_ERROR(hc::runtime_exception, env.update_host(p + 4, 3), "update_host", present);
  EXPECT_ERROR(hc::runtime_exception, env.update_device(p, 2), range_text(p, p + 2),
               "(8 bytes) is not present");
  EXPECT_ERROR(hc::runtime_exception, env.remove(p + 6, 1), "remove", "is not present");
  EXPECT_ERROR(hc::runtime_exception, env.device_ptr(p + 6), "device_ptr", "is not present");
  EXPECT_ERROR(hc::runtime_exception, hc::data_scope(env).present(p, 1), "present on", "is not present");
  EXPECT_ERROR(hc::runtime_exception, env.copyin(p, -3), "-3 elements", "negative");
  EXPECT_ERROR(hc::out_of_memory, env.create(p, INT64_MAX), "exceed the limit");
  EXPECT_ERROR(hc::runtime_exception, hc::data_environment(hc::accelerator_view()).copyin(p, 1), "empty");

  EXPECT_EQ(env.counts(p + 5), (presence_counts{.dynamic = 1}));
  EXPECT_TRUE(env.is_present(p + 5, 0));
  EXPECT_FALSE(env.is_present(p + 5, 2));
  env.remove(p + 2, 4);
}

TEST(present_table, ignores_null_pointers_and_empty_ranges) {
  const hc::data_environment env(test::new_queue());
  holder parent = {nullptr, 0};
  env.copyin(&parent, 1);
  EXPECT_EQ(env.copyin(parent.data, 5), nullptr);
  EXPECT_EQ(env.copyin(&parent, 0), nullptr);
  EXPECT_EQ(env.device_ptr(parent.data), nullptr);
  EXPECT_FALSE(env.attach(&parent.data));
  env.update_host(parent.data, 5);
  env.copyout(parent.data, 5);
  env.detach(&parent.data);
  EXPECT_EQ(env.counts(&parent), (presence_counts{.dynamic = 1}));
  env.remove(&parent, 1);
}

TEST(present_table, is_one_for_each_accelerator) {
  const hc::data_environment first(test::queue_on("checked"));
  const int value = 5;
  first.copyin(&value, 1);
  EXPECT_TRUE(hc::data_environment(test::queue_on("checked")).is_present(&value));
  EXPECT_FALSE(hc::data_environment(test::queue_on("checked:1")).is_present(&value));
  first.remove(&value, 1);
}

TEST(present_table, copies_nothing_on_cpu_but_waits) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  const hc::data_environment env(queue);
  int value = 0;
  for (const bool copies_out : {true, false}) {
    EXPECT_EQ(env.copyin(&value, 1), &value);
    const hc::completion_future filled = queue.fill_async(&value, 7, 1);
    copies_out ? env.copyout(&value, 1) : env.remove(&value, 1);
    EXPECT_TRUE(filled.is_ready());
  }
  EXPECT_EQ(queue.get_accelerator().transfers().copies, 0U);
}

TEST(present_table, waits_on_cpu_for_a_held_back_command_before_the_last_remove) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  const hc::data_environment env(queue);
  int value = 0;
  env.copyin(&value, 1);
  env.copyin(&value, 1);
  test::host_gate gate;
  const hc::completion_future held =
      gate.future().then(queue, hc::extent<1>(1), [&](hc::index<1> /*only*/) { value = 7; });
  env.remove(&value, 1);
  const std::jthread opener([&] {
    EXPECT_TRUE(test::eventually([&] { return !env.is_present(&value); }));
    gate.open();
  });
  env.remove(&value, 1);
  EXPECT_TRUE(held.is_ready());
  held.get();
}

TEST(present_table, counts_attachments_alike_after_an_update_on_any_accelerator) {
  for (const char* name : {"checked", "cpu"}) {
    const hc::data_environment env(test::queue_on(name));
    int values[2] = {};
    holder parent = {values, 0};
    hc::data_scope scope(env);
    scope.copyin(&parent, 1);
    scope.copyin(parent.data, 2);
    ++parent.data;
    env.update_device(&parent, 1);
    env.attach(&parent.data);
    EXPECT_EQ(env.attach_count(&parent.data), 2U) << name;
    set_on_device(env, parent.data, env.device_ptr(&values[0]));
    env.update_host(&parent, 1);
    env.attach(&parent.data);
    EXPECT_EQ(env.attach_count(&parent.data), 3U) << name;
  }
}

TEST(data_scope, forgets_a_variable_that_only_named_its_data) {
  const hc::data_environment env = test::separate_environment();
  int value = 1;
  int* named = &value;
  hc::data_scope scope(env);
  scope.copy(named, 1);
  set_on_device(env, value, 2);
  // As when the stack reuses the variable's place for something smaller.
  const auto* const reused = reinterpret_cast<const char*>(&named);
  env.copyin(reused, 1);
  EXPECT_NO_THROW(scope.close());
  env.remove(reused, 1);
  EXPECT_EQ(value, 2);
  EXPECT_FALSE(env.is_present(&value));
}

TEST(data_scope, keeps_data_present_whatever_the_dynamic_count) {
  const hc::data_environment env = test::separate_environment();
  int value = 1;
  holder parent = {&value, 0};
  {
    hc::data_scope scope(env);
    scope.copyin(&parent, 1);
    EXPECT_EQ(on_device(env, parent.data), &value);
    int* const device = scope.copy(parent.data, 1);
    EXPECT_EQ(on_device(env, parent.data), device);
    set_on_device(env, value, 2);
    set_on_device(env, parent.tag, 2);
    env.copyin(&value, 1);
    env.copyout(&value, 1, hc::finalize);
    env.copyout(&value, 1);
    hc::data_scope(env).present(&value, 1);
    EXPECT_EQ(env.counts(&value), (presence_counts{.structured = 1}));
    EXPECT_EQ(value, 1);
  }
  EXPECT_EQ(std::pair(value, parent.tag), std::pair(2, 0));
  EXPECT_FALSE(env.is_present(&value) || env.is_present(&parent));
}

TEST(data_scope, moves_and_closes) {
  const hc::data_environment env = test::separate_environment();
  int value = 1;
  hc::data_scope first(env);
  env.get_accelerator_view().fill_async(first.copyout(&value, 1), 5, 1);
  hc::data_scope second = std::move(first);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_ERROR(hc::runtime_exception, first.create(&value, 1), "create", "closed or moved from");
  second.close();
  EXPECT_EQ(value, 5);
  second.close();
}

TEST(data_scope, may_end_as_the_capture_of_a_continuation) {
  const hc::data_environment env = test::separate_environment();
  int value = 1;
  hc::data_scope scope(env);
  env.get_accelerator_view().fill_async(scope.copy(&value, 1), 5, 1).then([kept = std::move(scope)] {}).get();
  EXPECT_TRUE(test::eventually([&] { return !env.is_present(&value); }));
  EXPECT_EQ(value, 5);
}

TEST(data_scope, many_may_end_as_captures_on_a_busy_queue) {
  const hc::data_environment env = test::separate_environment();
  const hc::accelerator_view& queue = env.get_accelerator_view();
  const test::gate closed(queue.get_accelerator());
  closed.block(queue);
  std::vector<int> values(200, 1);
  for (int& value : values) {
    const auto scope = std::make_shared<hc::data_scope>(env);
    queue.fill_async(scope->copy(&value, 1), 5, 1);
    queue.host_task([scope] {});
  }
  closed.open();
  queue.wait();
  for (const int& value : values) ASSERT_TRUE(test::eventually([&] { return !env.is_present(&value); }));
  EXPECT_EQ(values, std::vector<int>(200, 5));
}

TEST(present_table, translates_a_pointer_that_either_side_changed) {
  const hc::data_environment env = test::separate_environment();
  std::vector<int> a(4);
  std::vector<int> b(4);
  holder parent = {a.data(), 0};
  hc::data_scope scope(env);
  scope.copyin(&parent, 1);
  scope.create(parent.data, 4);
  int* const device_b = scope.create(b.data(), 4);

  for (const int offset : {1, 4}) {
    set_on_device(env, parent.data, device_b + offset);
    env.update_host(&parent, 1);
    EXPECT_EQ(parent.data, b.data() + offset);
  }
  parent.data = &a[2];
  env.update_device(&parent, 1);
  EXPECT_EQ(on_device(env, parent.data), env.device_ptr(&a[2]));

  int absent = 0;
  parent.data = &absent;
  env.update_device(&parent, 1);
  EXPECT_EQ(on_device(env, parent.data), env.device_ptr(&a[2]));

  // A range that cuts the pointer in two.
  auto* const bytes = reinterpret_cast<char*>(&parent);
  env.update_device(bytes + 2, 3);
  env.update_host(bytes, 5);
  EXPECT_EQ(parent.data, &absent);
  EXPECT_EQ(on_device(env, parent.data), env.device_ptr(&a[2]));
}

TEST(present_table, has_read_host_memory_when_it_returns) {
  const hc::data_environment env = test::separate_environment();
  const test::gate gate(env.get_accelerator_view().get_accelerator());
  gate.block(env.get_accelerator_view());
  int value = 1;
  env.copyin(&value, 1);
  value = 2;
  gate.open();
  env.copyout(&value, 1);
  EXPECT_EQ(value, 1);
}

TEST(present_table, orders_queues_that_share_data) {
  const hc::data_environment first = test::separate_environment();
  const hc::data_environment second = test::separate_environment();
  const hc::accelerator_view& slow = first.get_accelerator_view();
  const test::gate upload(slow.get_accelerator());
  const test::gate writer(slow.get_accelerator());
  std::vector<int> values = {1, 2};
  upload.block(slow);
  int* const device = first.copyin(values.data(), 2);
  second.copyin(values.data(), 2);
  const hc::completion_future reader = second.get_accelerator_view().create_marker();
  upload.await_arrivals();
  EXPECT_EQ(reader.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  upload.open();
  reader.get();

  writer.block(slow);
  slow.fill_async(device, 7, 1);
  first.copyout(values.data(), 2);
  const std::jthread opener([&] {
    writer.await_arrivals();
    writer.open();
  });
  second.copyout(values.data(), 2);
  EXPECT_EQ(values, (std::vector{7, 2}));
}

TEST(present_table, orders_the_updates_of_many_queues_with_a_few_commands_each) {
  constexpr int queues = 40;
  const hc::data_environment first = test::separate_environment();
  const test::gate upload(first.get_accelerator_view().get_accelerator());
  hc::profile_recorder recorder;
  int value = 0;
  upload.block(first.get_accelerator_view());
  first.copyin(&value, 1);
  for (value = 1; value <= queues; ++value) {
    const hc::data_environment next = test::separate_environment();
    next.copyin(&value, 1);
    next.update_device(&value, 1);
    next.remove(&value, 1);
  }
  upload.open();
  first.copyout(&value, 1);
  EXPECT_EQ(value, queues);
  EXPECT_LT(recorder.take().size(), 8U * queues);
}

TEST(present_table, a_call_that_waits_holds_up_no_other_data) {
  const hc::data_environment blocked = test::separate_environment();
  const test::gate gate(blocked.get_accelerator_view().get_accelerator());
  test::transfer_meter meter(blocked.get_accelerator_view().get_accelerator());
  int waiting = 1;
  int other = 2;
  blocked.copyin(&waiting, 1);
  gate.block(blocked.get_accelerator_view());
  const std::jthread waiter([&] { blocked.copyout(&waiting, 1); });
  EXPECT_TRUE(test::eventually([&] { return meter.take().to_host != 0; }));

  const hc::data_environment env = test::separate_environment();
  env.copyin(&other, 1);
  set_on_device(env, other, 3);
  env.copyout(&other, 1);
  EXPECT_EQ(other, 3);
  gate.open();
  EXPECT_FALSE(env.is_present(&waiting));
}

TEST(present_table, is_thread_safe) {
  std::vector<int> shared = test::counting(64);
  holder parent = {shared.data(), 0};
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int t = 0; t < 6; ++t) {
    threads.emplace_back([&, t] {
      const hc::data_environment env(test::new_queue());
      for (int round = 0; round < 60; ++round) {
        int own = t;
        env.copyin(&parent, 1);
        env.copyin(parent.data, 64);
        env.get_accelerator_view().copy_async(on_device(env, parent.data) + round, env.copyin(&own, 1),
                                              sizeof(int));
        env.copyout(&own, 1);
        env.remove(parent.data, 64);
        env.remove(&parent, 1);
        ASSERT_EQ(own, round);
      }
    });
  }
  threads.clear();
  EXPECT_FALSE(hc::data_environment().is_present(shared.data()));
}

TEST(present_table, moves_ranges_larger_than_its_staging_memory) {
  const hc::data_environment env = test::separate_environment();
  // One holds a pointer, and so goes in parts. The other goes as it is.
  std::vector<int*> words((std::size_t{72} << 20) / sizeof(int*));
  std::vector<int> numbers = test::counting(9 << 20);
  const std::size_t last = words.size() - 1;
  words[last] = numbers.data();
  env.create(words.data(), words.size());
  env.copyin(words[last], numbers.size());
  words[last - 1] = &numbers[1];
  env.update_device(words.data(), words.size());
  EXPECT_EQ(on_device(env, words[last]), env.device_ptr(numbers.data()));

  std::ranges::fill(numbers, 0);
  words[last - 1] = nullptr;
  env.copyout(words.data(), words.size());
  env.copyout(numbers.data(), numbers.size());
  EXPECT_EQ(std::pair(words[last - 1], words[last]), std::pair(&numbers[1], numbers.data()));
  EXPECT_TRUE(numbers == test::counting(9 << 20));
}

}  // namespace
