// True deep copies.
#include "present/helpers.hpp"
#include "support/gate.hpp"

#include <array>
#include <numeric>

namespace shape_test {

struct points {
  float* x = nullptr;
  float* y = nullptr;
  const float* weights = nullptr;
  float* end = nullptr;
  float* cache = nullptr;
  int n = 0;
};

struct node {
  node* next = nullptr;
  int value = 0;
};

/// Leads to a part of the array that it is in, and counts how often it is described.
struct window {
  window* first = nullptr;
  int count = 0;
  int descriptions = 0;
};

struct layer {
  std::vector<std::vector<int>> rows;
  std::array<std::vector<int>, 2> pair;
  std::vector<int> notes;
};

struct detector {
  std::vector<layer> layers;
  points hits;
};

struct jagged {
  int** rows;
  int* lengths;
  int count;
};

struct alignas(128) wide {
  char tag;
};
struct mixed {
  char* text;
  wide* block;
};

struct careless {
  int* data;
  int count;
};

struct writer {
  int* first;
  int* cursor;
  int* limit;
  int n;
};

struct tuned {
  float* __restrict__ x;
  float* __restrict__ end;
  const int* __restrict__ cache;
};

struct only_x {};

}  // namespace shape_test

template <>
struct hc::shape<shape_test::points> {
  static void describe(shape_test::points& p, auto& map) {
    map.relative(p.end, p.x);
    map.array(p.x, p.n);
    map.array(p.y, p.n, hc::direction::out);
    map.array(p.weights, p.n);
    map.omit(p.cache);
  }
  static void describe(shape_test::points& p, auto& map, shape_test::only_x /*policy*/) {
    map.array(p.x, p.n, hc::direction::in);
    map.omit(p.y);
  }
};

template <>
struct hc::shape<shape_test::node> {
  static void describe(shape_test::node& each, auto& map) { map.object(each.next); }
};

template <>
struct hc::shape<shape_test::window> {
  static void describe(shape_test::window& each, auto& map) {
    ++each.descriptions;
    map.array(each.first, each.count);
  }
};

template <>
struct hc::shape<shape_test::layer> {
  static void describe(shape_test::layer& each, auto& map) {
    map.member(each.rows);
    map.member(each.pair, hc::direction::in);
    map.omit(each.notes);
  }
};

template <>
struct hc::shape<shape_test::detector> {
  static void describe(shape_test::detector& whole, auto& map) {
    map.member(whole.layers);
    map.member(whole.hits);
  }
};

template <>
struct hc::shape<shape_test::jagged> {
  static void describe(shape_test::jagged& table, auto& map) {
    map.array(table.rows, table.count);
    map.array(table.lengths, table.count);
    for (int r = 0; r < table.count; ++r) map.array(table.rows[r], table.lengths[r]);
  }
};

template <>
struct hc::shape<shape_test::mixed> {
  static void describe(shape_test::mixed& both, auto& map) {
    map.array(both.text, 3);
    map.object(both.block);
  }
};

template <>
struct hc::shape<shape_test::careless> {
  static void describe(shape_test::careless& each, auto& map) {
    int* const copy = each.data;
    map.array(copy, each.count);
  }
};

template <>
struct hc::shape<shape_test::writer> {
  static void describe(shape_test::writer& each, auto& map) {
    map.relative(each.cursor, each.first);
    map.array(each.first, each.n);
    map.relative(each.limit, each.first);
  }
};

template <>
struct hc::shape<shape_test::tuned> {
  static void describe(shape_test::tuned& each, auto& map) {
    map.array(each.x, 2);
    map.relative(each.end, each.x);
    map.omit(each.cache);
  }
};

namespace shape_test {

using test::moved;
using test::on_device;

/// Structures whose arrays of each kind are adjacent on the host.
struct cloud {
  cloud(int count, int n) : x(static_cast<std::size_t>(count) * n, 2), y(x.size(), -1), weights(n, 3) {
    for (std::size_t first = 0; first < x.size(); first += n)
      all.push_back({&x[first], &y[first], weights.data(), &x[first] + n, &scratch, n});
  }

  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> weights;
  float scratch = 0;
  std::vector<points> all;
};

HC_GRID_LAUNCH(weigh, const hc::grid_launch_parm& lp, points* all) {
  const points& p = all[lp.gridIdx[0]];
  for (float* x = p.x; x != p.end; ++x) {
    p.y[x - p.x] = *x * p.weights[x - p.x];
    *x += 1;
  }
}

HC_TEST(deep_copy, moves_an_array_of_structures_in_one_transfer_each_way) {
  const hc::data_environment env = test::separate_environment();
  test::transfer_meter meter(env.get_accelerator_view().get_accelerator());
  constexpr int most_padding = 255;
  cloud data(1000, 8);
  {
    const hc::mapped<points> mapped = env.deep_copy(data.all.data(), 1000);
    EXPECT_NEAR(meter.take().to_device, 1000 * (sizeof(points) + 32) + 32, most_padding);
    EXPECT_EQ(meter.copies, 1U);
    weigh(test::grid_on(env.get_accelerator_view(), 1000), mapped.get());
    EXPECT_EQ(env.counts(data.weights.data()), (hc::presence_counts{.structured = 1}));
    EXPECT_FALSE(env.is_present(&data.scratch));
    EXPECT_EQ(on_device(env, data.all[7].cache), nullptr);
    EXPECT_EQ(on_device(env, data.all[7].weights), on_device(env, data.all[999].weights));
    meter.take();
  }
  EXPECT_NEAR(meter.take().to_host, 1000 * (sizeof(points) + 64), most_padding);
  EXPECT_EQ(meter.copies, 1U);
  EXPECT_EQ(data.x, std::vector<float>(8000, 3));
  EXPECT_EQ(data.y, std::vector<float>(8000, 6));
  EXPECT_EQ(std::tuple(data.all[5].x, data.all[5].end, data.all[5].cache),
            std::tuple(&data.x[40], &data.x[48], &data.scratch));
  EXPECT_FALSE(env.is_present(data.x.data()) || env.is_present(data.all.data()));
}

HC_TEST(deep_copy, gives_the_same_result_on_any_accelerator) {
  const hc::data_environment env(test::new_queue());
  cloud data(3, 5);
  weigh(test::grid_on(env.get_accelerator_view(), 3), env.deep_copy(data.all.data(), 3).get());
  EXPECT_EQ(data.y, std::vector<float>(15, 6));
}

HC_TEST(deep_copy, ends_after_a_kernel_that_was_held_back) {
  const hc::data_environment env = test::separate_environment();
  cloud data(1, 5);
  test::host_gate gate;
  auto mapped = env.deep_copy(data.all[0]);
  gate.future().then(weigh, test::grid_on(env.get_accelerator_view()), mapped.get());
  std::future<void> closed = std::async(std::launch::async, [&] { mapped.close(); });
  EXPECT_EQ(on_device(env, data.x[0]), 2);
  gate.open();
  closed.get();
  EXPECT_EQ(data.y, std::vector<float>(5, 6));
}

HC_TEST(deep_copy, combines_the_calls_direction_with_each_members) {
  const hc::data_environment env = test::separate_environment();
  cloud data(1, 4);
  weigh(test::grid_on(env.get_accelerator_view()), env.deep_copy(data.all[0], hc::direction::in).get());
  EXPECT_EQ(std::pair(data.x[0], data.y[0]), std::pair(2.F, -1.F));

  test::transfer_meter meter(env.get_accelerator_view().get_accelerator());
  const auto mapped = env.deep_copy(data.all[0], hc::direction::out);
  EXPECT_EQ(meter.take(), (moved{.to_device = sizeof(points)}));
  EXPECT_EQ(on_device(env, data.all[0].n), 4);
}

HC_TEST(deep_copy, follows_a_named_policy_through_other_types) {
  const hc::data_environment env = test::separate_environment();
  cloud data(2, 4);
  const auto outer = env.deep_copy<only_x>(data.all);
  EXPECT_TRUE(env.is_present(data.all[1].x, 4));
  EXPECT_FALSE(env.is_present(data.all[1].y) || env.is_present(data.weights.data()));
  {
    const auto inner = env.deep_copy(data.all[1]);
    weigh(test::grid_on(env.get_accelerator_view()), inner.get());
    EXPECT_EQ(env.attach_count(&data.all[1].x), 2U);
  }
  EXPECT_EQ(std::pair(data.x[4], data.y[4]), std::pair(2.F, 6.F));
  EXPECT_EQ(on_device(env, data.all[1].y), nullptr);
  EXPECT_EQ(on_device(env, data.all[1].x), env.device_ptr(data.all[1].x));
}

HC_TEST(deep_copy, attaches_inside_a_parent_that_is_present) {
  const hc::data_environment env = test::separate_environment();
  cloud data(500, 2);
  env.copyin(data.all.data(), 500);
  test::transfer_meter meter(env.get_accelerator_view().get_accelerator());
  weigh(test::grid_on(env.get_accelerator_view(), 500), env.deep_copy(data.all.data(), 500).get());
  meter.take();
  EXPECT_LE(meter.copies, 4U);
  EXPECT_EQ(data.y, std::vector<float>(1000, 6));
  EXPECT_EQ(on_device(env, data.all[499].end), data.all[499].end);
  env.remove(data.all.data(), 500);
}

HC_TEST(deep_copy, outlasts_its_scope_where_a_dynamic_count_holds_it) {
  const hc::data_environment env = test::separate_environment();
  cloud data(3, 4);
  {
    const auto mapped = env.deep_copy(data.all.data(), 3);
    weigh(test::grid_on(env.get_accelerator_view(), 3), mapped.get());
    env.copyin(&data.y[4], 4);
  }
  EXPECT_EQ(std::tuple(data.y[3], data.y[4], data.y[8]), std::tuple(6.F, -1.F, 6.F));
  env.copyout(&data.y[4], 4);
  EXPECT_EQ(data.y, std::vector<float>(12, 6));
}

HC_TEST(deep_copy, merges_aliases_that_overlap) {
  const hc::data_environment env = test::separate_environment();
  std::vector<int> numbers = test::counting(10);
  std::vector<int*> rows = {numbers.data(), &numbers[3], nullptr, &numbers[5], &numbers[9]};
  std::vector<int> lengths = {4, 6, 7, 1, 0};
  const jagged table = {rows.data(), lengths.data(), 5};
  const auto mapped = env.deep_copy(table);
  EXPECT_TRUE(env.is_present(numbers.data(), 9));
  int* const first = env.device_ptr(numbers.data());
  EXPECT_EQ(on_device(env, reinterpret_cast<std::array<int*, 5>&>(rows[0])),
            (std::array<int*, 5>{first, first + 3, nullptr, first + 5, nullptr}));
}

HC_TEST(deep_copy, describes_each_element_of_long_arrays_once_however_they_overlap) {
  const hc::data_environment env = test::separate_environment();
  constexpr int n = 1000;
  std::vector<window> all(n);
  // The first windows are apart, and those that they lead to fill the gaps between them.
  for (int i = 0; i < n; ++i) {
    const int count = 40 + i % 7 * 10;
    all[i] = {&all[std::min(i * 617 % n, n - count)], count};
  }
  const auto mapped = env.deep_copy(all.data(), 40);
  for (const window& each : all) {
    ASSERT_EQ(each.descriptions, 1) << &each - all.data();
    ASSERT_EQ(on_device(env, each.first), env.device_ptr(each.first));
  }
}

HC_TEST(deep_copy, keeps_each_types_alignment) {
  const hc::data_environment env = test::separate_environment();
  std::vector<wide> blocks(2);
  mixed both = {&blocks[0].tag + 5, &blocks[1]};
  const auto mapped = env.deep_copy(both);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(on_device(env, both.block)) % 128, 0U);
}

HC_TEST(deep_copy, closes_cycles_and_brings_back_relinked_pointers) {
  const hc::data_environment env(test::new_queue());
  std::array<node, 3> ring;
  for (int k = 0; k < 3; ++k) ring[k] = {&ring[(k + 1) % 3], k};
  {
    const auto mapped = env.deep_copy(ring[1]);
    node* const head = mapped.get();
    hc::parallel_for_each(env.get_accelerator_view(), hc::extent<1>(1), [=] HC_FN(hc::index<1> /*only*/) {
      node* const second = head->next;
      node* const third = second->next;
      head->value = third->next == head ? 10 : -1;
      third->next = second;
      second->next = head;
      head->next = nullptr;
    });
  }
  EXPECT_EQ(ring[1].value, 10);
  EXPECT_EQ(std::tuple(ring[0].next, ring[2].next, ring[1].next), std::tuple(&ring[2], &ring[1], nullptr));
}

/// Arrays that are apart on the host, and adjacent on the device.
struct writers {
  int storage[3][8] = {};
  std::array<writer, 3> all = {at(storage[0]), at(storage[1]), at(storage[2])};

  static writer at(int* first) { return {first, first, first + 6, 4}; }
};

HC_TEST(deep_copy, brings_back_a_relative_pointer_that_reached_the_end) {
  const hc::data_environment env = test::separate_environment();
  writers data;
  {
    const auto mapped = env.deep_copy(data.all.data(), 3);
    for (writer& each : data.all) test::set_on_device(env, each.cursor, on_device(env, each.first) + 4);
  }
  for (const writer& each : data.all) EXPECT_EQ(each.cursor, each.first + 4);
}

HC_TEST(deep_copy, moves_relative_pointers_with_their_base) {
  const hc::data_environment env = test::separate_environment();
  writers data;
  for (writer& each : data.all) each.cursor += 4;
  const auto mapped = env.deep_copy(data.all.data(), 3);
  const writer first = on_device(env, data.all[0]);
  test::set_on_device(env, data.all[0], on_device(env, data.all[1]));
  test::set_on_device(env, data.all[1], first);
  mapped.update_host();
  for (const auto& [each, array] : {std::pair(data.all[0], 1), std::pair(data.all[1], 0)}) {
    int* const start = data.storage[array];
    EXPECT_EQ(std::tuple(each.first, each.cursor, each.limit), std::tuple(start, start + 4, start + 6));
  }

  std::swap(data.all[0], data.all[2]);
  mapped.update_device();
  for (const writer& each : data.all) {
    int* const start = env.device_ptr(each.first);
    const writer seen = on_device(env, each);
    EXPECT_EQ(std::tuple(seen.first, seen.cursor, seen.limit), std::tuple(start, start + 4, start + 6));
  }
}

HC_TEST(deep_copy, never_spans_two_allocations_with_one_copy) {
  const hc::data_environment env = test::separate_environment();
  writers data;
  hc::data_scope scope(env);
  for (const writer& each : data.all) scope.copyin(each.first, 4);
  const auto mapped = env.deep_copy(data.all.data(), 3);
  test::transfer_meter meter(env.get_accelerator_view().get_accelerator());
  mapped.update_device();
  meter.take();
  EXPECT_EQ(meter.copies, 4U);
  mapped.update_host();
  meter.take();
  EXPECT_EQ(meter.copies, 4U);
}

HC_TEST(deep_copy, takes_restrict_qualified_pointers) {
  const hc::data_environment env = test::separate_environment();
  float values[2] = {};
  tuned whole = {values, values + 2, nullptr};
  const auto mapped = env.deep_copy(whole);
  float* const first = env.copyin(whole.x, 2);
  EXPECT_TRUE(env.attach(&whole.x));
  EXPECT_EQ(env.attach_count(&whole.x), 3U);
  EXPECT_TRUE(on_device(env, whole).end == first + 2);
  env.detach(&whole.x);
  env.remove(whole.x, 2);
}

HC_TEST(deep_copy, walks_a_long_list_without_recursion) {
  constexpr int count = 200000;
  const hc::data_environment env(test::new_queue());
  std::vector<node> nodes(count);
  for (std::int64_t k = 0; k + 1 < count; ++k) nodes[k * 7919 % count].next = &nodes[(k + 1) * 7919 % count];
  auto mapped = env.deep_copy(nodes[0]);
  node* const head = mapped.get();
  hc::parallel_for_each(env.get_accelerator_view(), hc::extent<1>(1), [=] HC_FN(hc::index<1> /*only*/) {
    int position = 0;
    for (node* each = head; each != nullptr; each = each->next) each->value = position++;
  });
  mapped.close();
  for (std::int64_t k = 0; k < count; ++k) ASSERT_EQ(nodes[k * 7919 % count].value, k);
  EXPECT_EQ(mapped.get(), nullptr);
  EXPECT_ERROR(hc::runtime_exception, mapped.update_host(), "closed");
}

int sum_on_device(const hc::accelerator_view& queue, detector* whole) {
  const hc::array_view<int> sum(1);
  hc::parallel_for_each(queue, sum.extent, [=] HC_FN(hc::index<1> only) {
    sum[only] = whole->hits.x == nullptr ? 0 : -1000;
    for (layer& each : whole->layers) {
      for (std::size_t r = 0; r < each.rows.size(); ++r) {
        for (std::size_t c = 0; c < each.rows[r].size(); ++c) sum[only] += each.rows[r][c]++;
      }
      if (!each.pair[1].empty()) sum[only] += each.pair[1].back();
    }
  });
  return sum[0];
}

HC_TEST(deep_copy, lets_kernels_index_nested_vectors) {
  const hc::data_environment env = test::separate_environment();
  detector whole;
  whole.layers = {{{{1, 2}, {}, {3}}, {{{}, {100}}}, {7}}, {}, {{{4}}, {}, {}}};
  whole.layers[0].rows[1].reserve(5);
  whole.layers[0].rows[2].reserve(9);
  {
    const auto mapped = env.deep_copy(whole);
    EXPECT_FALSE(env.is_present(whole.layers[0].notes.data()));
    EXPECT_EQ(sum_on_device(env.get_accelerator_view(), mapped.get()), 110);
    mapped.update_host();
    EXPECT_EQ(whole.layers[2].rows[0][0], 5);

    whole.layers[2].rows[0][0] = 1000;
    mapped.update_device();
    EXPECT_EQ(sum_on_device(env.get_accelerator_view(), mapped.get()), 1109);
  }
  EXPECT_EQ(whole.layers[0].rows, (std::vector<std::vector<int>>{{3, 4}, {}, {5}}));
  EXPECT_EQ(whole.layers[0].rows[1].capacity(), 5U);
  EXPECT_EQ(whole.layers[0].notes, std::vector{7});
}

HC_TEST(deep_copy, changes_nothing_when_it_throws) {
  const hc::data_environment env(test::new_queue());
  cloud data(3, 4);
  env.copyin(data.weights.data(), 4);
  env.copyin(&data.y[6], 4);
  EXPECT_ERROR(hc::runtime_exception, static_cast<void>(env.deep_copy(data.all)), "deep_copy on",
               test::range_text(&data.y[4], &data.y[8]), test::range_text(&data.y[6], &data.y[10]));
  env.remove(&data.y[6], 4);
  data.all[2].n = -4;
  EXPECT_ERROR(hc::runtime_exception, static_cast<void>(env.deep_copy(data.all)), "-4 elements", "negative");
  careless wrong = {&data.all[0].n, 1};
  EXPECT_ERROR(hc::runtime_exception, static_cast<void>(env.deep_copy(wrong)),
               "the member itself, and not a copy");
  EXPECT_EQ(env.counts(data.weights.data()), (hc::presence_counts{.dynamic = 1}));
  EXPECT_FALSE(env.is_present(data.x.data()) || env.is_present(&data.all));
  env.remove(data.weights.data(), 4);
  EXPECT_EQ(env.deep_copy(data.all.data(), 0).get(), nullptr);
}

void run_out_of_memory() {
  const hc::accelerator device("checked");
  const hc::data_environment env(device.create_view());
  cloud data(100, 2000);
  env.copyin(data.all.data(), 100);
  env.copyin(data.all[0].x, 2000);
  const std::size_t bytes = hc::memory_pool(device).statistics().bytes_in_use;
  EXPECT_ERROR(hc::out_of_memory, static_cast<void>(env.deep_copy(data.all)), "deep_copy on checked",
               "no room");
  EXPECT_LE(hc::memory_pool(device).statistics().bytes_in_use, bytes);
  EXPECT_EQ(env.counts(data.all.data()), (hc::presence_counts{.dynamic = 1}));
  EXPECT_EQ(env.attach_count(&data.all[0].x), 1U);
  EXPECT_EQ(on_device(env, data.all[1].x), data.all[1].x);
  EXPECT_FALSE(env.is_present(data.all[1].x) || env.is_present(&data.all));

  weigh(test::grid_on(env.get_accelerator_view(), 10), env.deep_copy(data.all.data(), 10).get());
  EXPECT_EQ(data.y[19999], 6);
}

HC_TEST(deep_copy, rolls_back_when_memory_runs_out) {
  test::in_new_process({{"HC_CHECK_MEMORY", "1M"}}, run_out_of_memory);
}

}  // namespace shape_test
