// States of hc's types, and what gdb must print for them.
#include "look.hpp"

#include <amp.h>
#include <hc/algorithm.hpp>
#include <hc/hc.hpp>
#include <hc/soa/collection.hpp>

#if __has_include(<Eigen/Core>)
#include <Eigen/Core>
#endif

#include <atomic>
#include <numeric>
#include <stdexcept>

// Only gdb reads most of the variables.
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

struct point {
  int x;
  int y;
};

HC_SOA(hit, HC_COLUMN(double, x), HC_COLUMN(int, id), HC_SCALAR(float, r))
HC_SOA(event, HC_BLOCK(hit, hits), HC_SCALAR(long, number))

struct tagged {
  virtual ~tagged() = default;
};
struct two_bases : tagged, std::out_of_range {
  using std::out_of_range::out_of_range;
};

namespace {

hc::accelerator_view queue_on(const char* name) { return hc::accelerator(name).create_view(); }

std::vector<int> counting(int size) {
  std::vector<int> numbers(static_cast<std::size_t>(size));
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

hc::completion_future negate(const hc::accelerator_view& queue, const hc::array_view<int, 2>& part,
                             const hc::completion_future& after = {}) {
  return after.then(queue, part.extent, [=](hc::index<2> at) { part[at] = -part[at]; }, "negate");
}

void show_indices() {
  const hc::index<2> at(1, -2);
  const hc::index<2>& reference = at;
  const hc::extent<4> size(2, 3, 4, 5);
  const hc::tiled_extent<2> tiled(hc::extent<2>(8, 6), 4, 2, 64);
  const auto fixed = hc::extent<1>(8).tile<4>();
  const hc::index_range<2> range(hc::index<2>(1, 1), hc::index<2>(3, 4));
  look();
  // `print at` hc::index<2>(1, -2)
  // `print reference` hc::index<2>(1, -2)
  // `print size` hc::extent<4>(2, 3, 4, 5)
  // `print tiled` hc::tiled_extent<2>(8, 6) in tiles of (4, 2) with 64 bytes of dynamic group memory
  // `print fixed` hc::static_tiled_extent<4>(8) in tiles of (4)
  // `print range` hc::index_range<2> [(1, 1), (3, 4))
}

void show_shapes() {
  std::vector<int> numbers = counting(24);
  const hc::array_view<int> line(3, numbers);
  const hc::array_view<int, 2> matrix(4, 6, numbers);
  const hc::array_view<const int, 2> section = matrix.section(hc::index<2>(1, 2), hc::extent<2>(2, 2));
  const hc::array_view<int> row = matrix[3];
  const hc::array_view<int, 3> cube(2, 2, 2, numbers);
  const hc::array_view<int, 4> four(hc::extent<4>(2, 1, 1, 2), numbers);
  const hc::array_view<int, 2, hc::layout::column_major> columns(hc::extent<2>(2, 3), numbers);
  const hc::array_view<int, 1, hc::layout::strided> strided({hc::extent<1>(3), {5}}, numbers);
  const hc::array_view<int, 2, hc::layout::tiled<2, 2>> tiles(hc::extent<2>(3, 3), numbers);
  const hc::array_view<point> points = row.reinterpret_as<point>();
  look();
  // `print line` hc::array_view<int, 1> of extent (3), current on host = {0, 1, 2}
  // `print section` hc::array_view<*const*, 2> of extent (2, 2), current on host = {{8, 9}, {14, 15}}
  // `print/x section` * = {{0x8, 0x9}, {0xe, 0xf}}
  // `print row` * of extent (6), current on host = {18, 19, 20, 21, 22, 23}
  // `print cube` * = {{{0, 1}, {2, 3}}, {{4, 5}, {6, 7}}}
  // `print four` * of extent (2, 1, 1, 2), * = {{{{0, 1}}}, {{{2, 3}}}}
  // `print columns` hc::array_view<int, 2, hc::layout::column_major> * = {{0, 2, 4}, {1, 3, 5}}
  // `print strided` * = {0, 5, 10}
  // `print tiles` * = {{0, 1, 4}, {2, 3, 6}, {8, 9, 12}}
  // `print points` * = {{x = 18, y = 19}, {x = 20, y = 21}, {x = 22, y = 23}}
  // `with print elements 2 -- print row` * = {18, 19...}
  // `with print elements 8 -- print matrix` * = {{0, 1, 2, 3, 4, 5}, {6, 7...}, ...}
}

void show_coherence() {
  const hc::accelerator_view checked = queue_on("checked");
  const hc::accelerator_view second = queue_on("checked:1");
  std::vector<int> numbers = counting(6);
  const hc::array_view<int, 2> matrix(2, 3, numbers);
  const hc::array_view<int, 2> column = matrix.section(hc::index<2>(0, 1), hc::extent<2>(2, 1));
  negate(checked, column).get();
  look();
  // `print column` * current on checked = {{-1}, {-4}}
  // `print matrix` * (2, 3), 4 current on host, 2 current on checked = {{0, -1, 2}, {3, -4, 5}}

  matrix.synchronize_to(second);
  look();
  // `print column` * current on checked and checked:1 = {{-1}, {-4}}

  matrix.synchronize();
  column.discard_data();
  const hc::array_view<float> unwritten(5);
  look();
  // `print column` * of extent (2, 1), discarded or never written
  // `print matrix` * 2 discarded or never written = {{0, <undefined>, 2}, {3, <undefined>, 5}}
  // `print unwritten` hc::array_view<float, 1> of extent (5), discarded or never written

  // Each half of the element is in another place.
  const hc::array_view<int, 2> pair(1, 2, numbers.data() + 2);
  const hc::array_view<point> joined = pair[0].reinterpret_as<point>();
  negate(checked, pair.section(hc::index<2>(0, 1))).get();
  look();
  // `print joined` * = {{x = 2, y = -3}}
}

void show_huge_view() {
  constexpr int side = 3000;
  const hc::array_view<int, 2> huge(side, side);
  const hc::array_view<int, 2> column = huge.section(hc::index<2>(0, 1), hc::extent<2>(side, 1));
  const auto number_rows = [=](hc::index<2> at) { column[at] = at[0] + 7; };
  // The device has no room for the range of the column, so it holds the elements without their gaps.
  hc::parallel_for_each(queue_on("checked"), column.extent, number_rows).get();
  look();
  // `with print elements 3 -- print huge` * (3000, 3000), 8997000 discarded or never written, 3000
  // current on checked = {{<undefined>, 7, <undefined>...}, ...}
  // `with print elements 3 -- print column` * current on checked = {{7}, {8}, {9}...}
  // `print $hc_at(huge, 2999, 1)` 3006
  // `print $hc_at(huge, 2999, 2)` "<undefined>"
  // `print $hc_at(column, 0, 1)` error: $hc_at: (0, 1) is outside the extent (3000, 1)
  // `print $hc_at(side, 0)` error: $hc_at: expected an array or an array_view, and got int
}

void show_work_in_progress() {
  const hc::accelerator_view checked = queue_on("checked");
  std::vector<int> numbers = counting(2);
  const hc::array_view<int, 2> view(1, 2, numbers);
  hc::promise<void> gate;
  const hc::completion_future held = negate(checked, view, gate.get_future());
  look();
  // `print view` * current on host; held back: launch of negate on checked = {{0, 1}}
  // `print held` hc::completion_future of launch of negate on checked, held back

  gate.set_value();
  held.get();
  std::atomic<bool> has_begun = false;
  std::atomic<bool> may_end = false;
  const auto write_and_wait = [view, &has_begun, &may_end] {
    view(0, 0) = 5;
    has_begun = true;
    has_begun.notify_one();
    may_end.wait(false);
  };
  const hc::completion_future running = checked.host_task(write_and_wait, "slow");
  has_begun.wait(false);
  look();
  // `print view` * being written by host task slow on checked = {{<pending: 5>, <pending: -1>}}
  // `print running` hc::completion_future of host task slow on checked, pending

  may_end = true;
  may_end.notify_one();
  const hc::completion_future failed = checked.host_task([view] { throw std::logic_error("no"); }, "faulty");
  failed.wait();
  look();
  // `print view` * left by the failed host task faulty on checked = {{<failed: 5>, <failed: -1>}}

  try {
    failed.get();
  } catch (const std::logic_error&) {
    look();
    // `print view` * current on host = {{5, -1}}
  }
}

const hc::array_view<int>* view_on_host = nullptr;

void show_kernel() {
  std::vector<int> numbers = counting(4);
  const hc::array_view<int> view(4, numbers);
  view_on_host = &view;
  const auto kernel = [=](hc::tiled_index<1> item) {
    if (item.global[0] != 3) return;
    view[item] = 9;
    look();
    // `print view` hc::array_view<int, 1> of extent (4), untracked, at 0x* = {0, 1, 2, 9}
    // `print $hc_at(view, item)` 9
    // `print *view_on_host` * being written by launch of scenes.cpp:* on checked = {<pending: 0>, <pending:
    // 1>, <pending: 2>, <pending: 9>} `print item` hc::tiled_index<1> = {global = (3), local = (1), tile =
    // (1), tile_origin = (2), tile_dim = (2)}
  };
  hc::parallel_for_each(queue_on("checked"), view.extent.tile(2), kernel).get();
  view_on_host = nullptr;
}

void show_objects_without_data() {
  const hc::array_view<int, 2> unset;
  const hc::array_view<int> none(0);
  hc::array<int> moved(3);
  const hc::array<int> taken = std::move(moved);
  const hc::collection<hit> no_hits;
  const hc::future<int> no_future;
  look();
  // `print unset` hc::array_view<int, 2> of extent (0, 0), empty
  // `print none` * of extent (0), empty
  // `print moved` hc::array<int, 1> of extent (0), empty
  // `print no_hits` hc::collection<hit> of 0 rows, empty
  // `print no_future` hc::future<int>, empty

  std::uintptr_t words[512];
  const auto readable = reinterpret_cast<std::uintptr_t>(words + 256);
  for (const std::uintptr_t filling : {~std::uintptr_t{0}, std::uintptr_t{0x100000008}, readable}) {
    std::ranges::fill(words, filling);
    look();
    // `print *(typeof(&unset))words` hc::array_view<int, 2> <not constructed, or destroyed>
    // `print *(typeof(&taken))words` hc::array<int, 1> <not constructed, or destroyed>
    // `print *(typeof(&no_hits))words` hc::collection<hit> <not constructed, or destroyed>
    // `print *(typeof(&no_future))words` hc::future<int> <not constructed, or destroyed>
  }
}

void show_containers() {
  const hc::accelerator_view checked = queue_on("checked");
  const std::vector<int> numbers = counting(4);
  hc::array<int, 2> array(2, 2, numbers.begin(), numbers.end(), checked);
  negate(checked, array);
  hc::collection<event> one_event({2}, checked);
  const auto hits = one_event.view().hits();
  one_event.view().number() = 12;
  const hc::array_view<const int, 2> terms = array;
  const hc::future<int> sum = hc::reduce(hc::seq.on(checked), terms.begin(), terms.end(), 0);
  const auto fill = [=](hc::index<1> at) {
    hits[at] = {0.5 + at[0], at[0] + 7};
    if (at[0] == 0) hits.r() = 3;
  };
  hc::parallel_for_each(checked, hc::extent<1>(2), fill);
  checked.wait();
  look_in_core_too();
  // `print array` hc::array<int, 2> of extent (2, 2), current on checked = {{0, -1}, {-2, -3}}
  // `print hits` hc::soa::view<hit> of 2 rows, current on checked = {x = {0.5, 1.5}, id = {7, 8}, r = 3}
  // `print one_event` hc::collection<event>, current on host = {number = 12, hits = hc::soa::view<hit> of 2
  // rows, current on checked = {x = {0.5, 1.5}, id = {7, 8}, r = 3}}
  // `print sum` hc::future<int> of launch of reduce on checked, ready = {value = -6}

  const auto row = hits[1];
  double x[] = {2.5};
  int id[] = {4};
  float r = 1;
  const hc::soa::view<const hit> bare(1, +x, +id, &r);
  look();
  // `print row` hc::soa::row_reference<hit> = {x = 1.5, id = 8}
  // `print bare` * of 1 row, untracked, at 0x* = {x = {2.5}, id = {4}, r = 1}
}

#ifdef EIGEN_WORLD_VERSION
HC_SOA(track, HC_EIGEN_COLUMN(Eigen::Vector3i, direction))

void show_matrix_column() {
  hc::collection<track> tracks(2, queue_on("cpu"));
  const auto first = tracks.view().direction();
  for (int at = 0; at < 6; ++at) first.first[at / 2 * first.stride + at % 2] = at;
  const auto row = tracks.view()[1];
  look();
  // `print tracks` * of 2 rows, current on host = {direction = {{0, 2, 4}, {1, 3, 5}}}
  // `print row` * = {direction = {1, 3, 5}}
}
#else
void show_matrix_column() {}
#endif

void show_futures() {
  hc::promise<point> promise;
  const hc::future<point> promised = promise.get_future();
  const hc::future<int> continued = promised.then([](const point& at) { return at.x + at.y; }, "add");
  const hc::future<double> task = queue_on("cpu").host_task([] { return 1.5; });
  const hc::future<std::size_t> first = hc::when_any(promised, task);
  first.wait();
  look();
  // `print promised` hc::future<point> of a promise, pending
  // `print continued` hc::future<int> of continuation add, pending
  // `print task` hc::future<double> of host task scenes.cpp:* on cpu, ready = {value = 1.5}
  // `print first` * of when_any, ready = {value = 1}

  promise.set_value({3, 4});
  continued.wait();
  const hc::completion_future untyped = hc::when_all(promised, task);
  const hc::completion_future thrown = promised.then([] { throw two_bases("too far"); }, "fail");
  const hc::completion_future number = promised.then([] { throw 42; }, "fail");
  hc::when_all(untyped, thrown, number).wait();
  look();
  // `print promised` * ready = {value = {x = 3, y = 4}}
  // `print continued` * ready = {value = 7}
  // `print untyped` hc::completion_future of when_all, ready
  // `print thrown` * of continuation fail, failed with two_bases "too far"
  // `print number` * failed with int
}

void show_amp() {
  std::vector<int> numbers = counting(4);
  const concurrency::index<2> at(1, 0);
  const concurrency::array_view<int, 2> view(2, 2, numbers);
  const concurrency::array<int> array(4, numbers.begin(), numbers.end());
  const auto tiled = view.extent.tile<1, 2>();
  look();
  // `print at` Concurrency::index<2>(1, 0)
  // `print $hc_at(view, at)` 2
  // `print view.extent` Concurrency::extent<2>(2, 2)
  // `print tiled` Concurrency::tiled_extent<1, 2, 0>(2, 2)
  // `print view` Concurrency::array_view<int, 2> of extent (2, 2), current on host = {{0, 1}, {2, 3}}
  // `print array` Concurrency::array<int, 1> of extent (4), current on host = {0, 1, 2, 3}
}

}  // namespace

int main() {
  show_indices();
  show_shapes();
  show_coherence();
  show_huge_view();
  show_work_in_progress();
  show_kernel();
  show_objects_without_data();
  show_containers();
  show_matrix_column();
  show_futures();
  show_amp();
}
