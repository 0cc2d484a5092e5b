// Additions from many items to the same elements, and scratch memory for each item.
#include "support/size.hpp"
#include "support/test.hpp"

#include <hc/scatter_view.hpp>
#include <hc/scratch.hpp>

#include <numeric>
#include <thread>

namespace {

bool is_on_cpu() { return hc::accelerator().name() == "cpu"; }

void count_remainders(const hc::accelerator_view& queue, int items, const hc::scatter_view<int>& counts,
                      int bins) {
  hc::parallel_for_each(queue, hc::extent<1>(items), [=] HC_FN(hc::index<1> i) {
    const auto sums = counts.access();
    sums[i[0] % bins] += 3;
    sums(i[0] % bins) -= 2;
  });
}

TEST(scatter_view, loses_nothing_by_either_method_and_can_be_used_again) {
  const hc::accelerator_view queue = test::new_queue();
  const int each = test::sized(300, 3);
  for (const int bins : {1, 1100}) {
    for (const hc::scatter_options& options : {hc::scatter_options{}, {.max_copy_bytes = 0}}) {
      std::vector<int> totals(bins, 5);
      const hc::array_view<int> target(bins, totals);
      const hc::scatter_view counts(queue, target, options);
      for (int round = 1; round <= 2; ++round) {
        count_remainders(queue, 1100 * each, counts, bins);
        counts.contribute(queue).get();
        target.synchronize();
        EXPECT_EQ(totals, std::vector<int>(bins, 5 + round * 1100 * each / bins));
      }
    }
  }
}

TEST(scatter_view, takes_private_copies_only_where_they_pay) {
  const hc::accelerator_view queue = test::new_queue();
  const hc::array_view<int> target(4096);
  const bool needs_no_copy = is_on_cpu() && hc::accelerator().info().compute_units == 1;
  EXPECT_EQ(hc::scatter_view(queue, target).has_private_copies(), is_on_cpu());
  EXPECT_EQ(hc::scatter_view(queue, target, {.expected_additions = 1 << 24}).has_private_copies(),
            is_on_cpu());
  EXPECT_EQ(hc::scatter_view(queue, target, {.expected_additions = 10}).has_private_copies(), needs_no_copy);
  EXPECT_EQ(hc::scatter_view(queue, target, {.max_copy_bytes = 4096}).has_private_copies(), needs_no_copy);
  EXPECT_NO_THROW(hc::scatter_view(queue, hc::array_view<int>(0)).contribute(queue).get());
}

TEST(scatter_view, serves_several_queues_and_accelerators_at_once) {
  const hc::accelerator_view home = test::new_queue();
  const int items = test::sized(40000, 400);
  const std::vector<hc::accelerator_view> queues = {home, test::new_queue(), test::queue_on("cpu"),
                                                    test::queue_on("checked")};
  std::vector<int> totals(std::size_t{4} * 5);
  const hc::array_view<int> target(totals.size(), totals);
  const hc::scatter_view common(home, target.section(0, 4));
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back([&, i] {
        const hc::scatter_view own(queues[i], target.section(4 + 4 * i, 4));
        for (int round = 0; round < 4; ++round) count_remainders(queues[i], items, own, 4);
        count_remainders(queues[i], items, common, 4);
        own.contribute(queues[i]);
      });
    }
  }
  common.contribute(queues[1]);
  target.synchronize();
  EXPECT_EQ(totals, std::vector<int>(totals.size(), items));
}

HC_TEST(scatter_view, adds_complex_numbers_to_a_section_across_barriers) {
  using number = hc::complex<double>;
  const hc::accelerator_view queue = test::new_queue();
  std::vector<number> cells(std::size_t{4} * 5 * 6, number(1));
  const hc::array_view<number, 3> whole(4, 5, 6, cells);
  const hc::scatter_view inner(queue, whole.section(1, 1, 1, 2, 3, 4));
  const int each = test::sized(256, 8);
  hc::parallel_for_each(queue, hc::extent<1>(24 * each).tile(32), [=] HC_FN(hc::tiled_index<1> t) {
    const auto sums = inner.access();
    const int i = t.global[0];
    sums(i / 12 % 2, i / 4 % 3, i % 4) += number(0.5, i % 24);
    t.barrier.wait();
    sums[hc::index<3>(i / 12 % 2, i / 4 % 3, i % 4)] += 0.5;
  });
  inner.contribute(queue);
  const hc::index_range<3> section(hc::index<3>(1, 1, 1), hc::index<3>(3, 4, 5));
  int position = 0;
  for (int i = 0; i < 4 * 5 * 6; ++i) {
    const hc::index<3> at(i / 30, i / 6 % 5, i % 6);
    ASSERT_EQ(whole[at], section.contains(at) ? number(1 + each, each * position++) : number(1)) << i;
  }
}

TEST(scatter_view, checked_shows_a_missing_contribute_and_a_bad_position) {
  const hc::accelerator_view queue = test::queue_on("checked");
  std::vector<int> totals(2);
  const hc::array_view<int> target(2, totals);
  const hc::scatter_view counts(queue, target);
  count_remainders(queue, 10, counts, 2);
  EXPECT_EQ(target[0], 0);
  counts.contribute(queue);
  EXPECT_EQ(target[0], 5);
  count_remainders(queue, 3, counts, 3);
  EXPECT_ERROR(hc::runtime_exception, counts.contribute(queue).get(), "index (2)", "extent (2)");
}

HC_TEST(scratch, each_item_of_a_range_has_its_own_elements) {
  const hc::accelerator_view queue = test::new_queue();
  for (const int count : {0, 1, 37}) {
    const hc::index_range<3> range(hc::index<3>(-1, 2, 0), hc::index<3>(6, test::sized(61, 5), 11));
    std::vector<int> sums(range.size());
    const hc::array_view<int, 3> out(range.extent(), sums);
    hc::parallel_for_each_with_scratch<int>(queue, range, count,
                                            [=] HC_FN(int k, int j, int i, hc::array_view<int> own) {
                                              const int id = ((k + 1) * out.extent[1] + j - 2) * 11 + i;
                                              for (int n = 0; n < own.extent[0]; ++n) own[n] = id + n;
                                              int sum = 1;
                                              for (int n = 0; n < own.extent[0]; ++n)
                                                sum += own[(n * 5 + id) % count];
                                              out(k + 1, j - 2, i) += sum;
                                            });
    out.synchronize();
    for (int id = 0; id < std::ssize(sums); ++id)
      ASSERT_EQ(sums[id], 1 + id * count + count * (count - 1) / 2) << id;
  }
}

struct touch_scratch {
  hc::array_view<int> out;
  int position;

  HC_FN void operator()(hc::index<1> i, const hc::array_view<int>& own) const {
    out[i] = own[position];
    own[position] = i[0];
    if (position != 0) out[i] = own[position];
  }
};

TEST(scratch, memory_does_not_grow_with_the_items) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  const hc::array_view<int> out(1 << 18);
  // 256 GB, if each item had a part of its own.
  hc::parallel_for_each_with_scratch<int>(queue, out.extent, 1 << 18, touch_scratch{out, 9}).get();
  EXPECT_EQ(out[200000], 200000);
}

TEST(scratch, bad_sizes_are_refused_and_checked_shows_misuse) {
  const hc::accelerator_view queue = test::queue_on("checked");
  const hc::array_view<int> out(5000);
  const auto launch = [&](int items, std::int64_t count, int position) {
    hc::parallel_for_each_with_scratch<int>(queue, items, count, touch_scratch{out, position}).get();
  };
  EXPECT_NO_THROW(launch(0, 4, 0));
  EXPECT_ERROR(hc::runtime_exception, launch(1, -1, 0), "parallel_for_each_with_scratch", "-1", "2147483647");
  EXPECT_ERROR(hc::runtime_exception, launch(1, 1LL << 31, 0), "2147483648");
  EXPECT_ERROR(hc::invalid_compute_domain, launch(-1, 4, 0), "-1");
  launch(5000, 4, 0);
  EXPECT_EQ(std::accumulate(out.data(), out.data() + 5000, 0), -5000);
  EXPECT_ERROR(hc::runtime_exception, launch(1, 4, 4), "index (4)", "extent (4)");
}

}  // namespace
