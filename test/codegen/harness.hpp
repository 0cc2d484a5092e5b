// Launches a generated kernel in each form, and compares the result with that of its items run one by one.
#pragma once

#include <hc/algorithm.hpp>
#include <hc/hc.hpp>

#include <array>
#include <cstdio>
#include <functional>
#include <random>
#include <vector>

namespace test {

constexpr int side = 64;
constexpr int items = side * side;
constexpr int bin_count = 4;

enum class form { extent, extent_2d, tiles, barriers, phases, grid_launch, for_each, transform_reduce };

/// An item touches only its own row of `in` and of `out`. Whether those are the same memory is decided at run
/// time.
template <class Kernel, class In, class Out>
struct bound_kernel {
  In in;
  Out out;
  unsigned* bins;
  int column;

  void operator()(int i) const { Kernel::run(i, in, out, bins, column); }
};

template <class Item>
void as_grid(const hc::grid_launch_parm& lp, Item item) {
  item(static_cast<int>(lp.gridIdx[0]));
}

template <form Form, class Item>
hc::completion_future launch(const Item& item) {
  const hc::extent<2> square(side, side);
  if constexpr (Form == form::extent) {
    return hc::parallel_for_each(hc::extent<1>(items), [=](hc::index<1> i) { item(i[0]); });
  } else if constexpr (Form == form::extent_2d) {
    return hc::parallel_for_each(square, [=](hc::index<2> i) { item(i[0] * side + i[1]); });
  } else if constexpr (Form == form::tiles || Form == form::barriers) {
    return hc::parallel_for_each(square.tile<4, 16>(), [=](const hc::tiled_index<2>& at) {
      if constexpr (Form == form::barriers) at.barrier.wait();
      item(at.global[0] * side + at.global[1]);
    });
  } else if constexpr (Form == form::phases) {
    return hc::parallel_for_each_group(hc::extent<1>(items).tile<side>(), [=](hc::group<side>& group) {
      group.for_each_item([&](const hc::item<1>& each) { item(each.global[0]); });
    });
  } else if constexpr (Form == form::grid_launch) {
    return hc::grid_launch<as_grid<Item>>({.gridDim = {items, 1, 1}, .groupDim = {128, 0, 0}}, item);
  } else if constexpr (Form == form::for_each) {
    return hc::for_each(hc::par, hc::counting_iterator(0), hc::counting_iterator(items), item);
  } else {
    return hc::transform_reduce(hc::par, hc::counting_iterator(0), hc::counting_iterator(items), 0U,
                                std::plus<>(), [=](int i) { return item(i), 1U; });
  }
}

/// The loop that a user would write without hc.
template <class Kernel, class Row>
void run_plain_loop(int count, const Row* in, Row* out, unsigned* bins, int column) {
  for (int i = 0; i < count; ++i) Kernel::run(i, in, out, bins, column);
}

/// Returns the number of wrong results, less those that the compiler also gets wrong without hc.
template <class Kernel, form Form, bool UsesViews>
int check(const char* name) {
  using row = typename Kernel::row;
  int wrong = 0;
  for (int variant = 0; variant < 2 * Kernel::width; ++variant) {
    const int column = variant / 2;
    const int distance = variant % 2 == 0 ? 0 : items;
    std::vector<row> ours(2 * items);
    std::minstd_rand random(variant + 1);
    for (row& each : ours) {
      for (auto& cell : each) cell = static_cast<typename row::value_type>(random());
    }
    std::vector<row> theirs = ours;
    std::vector<row> plain = ours;
    std::array<unsigned, bin_count> our_bins = {};
    std::array<unsigned, bin_count> their_bins = {};

    if constexpr (UsesViews) {
      const hc::array_view<row> all(2 * items, ours);
      launch<Form>(bound_kernel<Kernel, hc::array_view<const row>, hc::array_view<row>>{
                       all.section(distance, items), all.section(0, items), our_bins.data(), column})
          .get();
    } else {
      launch<Form>(
          bound_kernel<Kernel, const row*, row*>{&ours[distance], ours.data(), our_bins.data(), column})
          .get();
    }
    // Through a pointer that the compiler cannot follow, so that no two items are merged.
    auto* volatile const one_item = &Kernel::template run<const row*, row*>;
    for (int i = 0; i < items; ++i) one_item(i, &theirs[distance], theirs.data(), their_bins.data(), column);

    if (ours == theirs && our_bins == their_bins) continue;
    auto* volatile const plain_loop = &run_plain_loop<Kernel, row>;
    std::array<unsigned, bin_count> plain_bins = {};
    plain_loop(items, &plain[distance], plain.data(), plain_bins.data(), column);
    const bool is_compilers_fault = plain != theirs && our_bins == their_bins;
    std::printf("%s is wrong for column %d, with %s input%s\n", name, column,
                distance == 0 ? "the same" : "a separate",
                is_compilers_fault ? ", and so is a plain loop without hc" : "");
    wrong += is_compilers_fault ? 0 : 1;
  }
  return wrong;
}

}  // namespace test
