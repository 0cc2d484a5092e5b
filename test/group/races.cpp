// Kernels with and without races, for races_check. A comment names each line that a report must cite.
#include <hc/group_algorithm.hpp>
#include <hc/hc.hpp>

#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int size = 64;
constexpr int count = 6 * size;
using view = hc::array_view<int>;

void no_barrier(const view& data) {
  hc::parallel_for_each(data.extent.tile(size), [=](hc::tiled_index<1> t) {
    tile_static int cells[size];
    cells[t.local[0]] = data[t];             // no_barrier
    data[t] = cells[size - 1 - t.local[0]];  // no_barrier
  });
}

void one_barrier_of_two(const view& data) {
  hc::parallel_for_each(data.extent.tile_with_dynamic(size, size * sizeof(int)), [=](hc::tiled_index<1> t) {
    int* const cells = t.group_memory<int>();
    for (int round = 0; round < 2; ++round) {
      cells[t.local[0]] = round;  // one_barrier_of_two
      t.barrier.wait();
      data[t] += cells[t.local[0] ^ 1];  // one_barrier_of_two
    }
  });
}

void within_a_phase(const view& data) {
  hc::parallel_for_each_group(data.extent.tile<size>(), [=](hc::group<size> g) {
    tile_static int cells[size];
    g.for_each_item([&](hc::item<1> it) {
      cells[it.local[0]] = 1;             // within_a_phase
      data[it] = cells[it.local[0] ^ 1];  // within_a_phase
    });
  });
}

void shuffle_for_a_barrier(const view& data) {
  hc::parallel_for_each(data.extent.tile(size), [=](hc::tiled_index<1> t) {
    tile_static int cells[size];
    cells[t.local[0]] = 1;  // shuffle_for_a_barrier
    hc::wavefront(t).shuffle(0, 0);
    data[t] = cells[t.local[0] ^ 1];  // shuffle_for_a_barrier
  });
}

void one_wavefront_barrier_of_two(const view& data) {
  hc::parallel_for_each(data.extent.tile(size), [=](hc::tiled_index<1> t) {
    tile_static int cells[size];
    for (int round = 0; round < 2; ++round) {
      cells[t.local[0]] = round;  // one_wavefront_barrier_of_two
      hc::wavefront(t).barrier();
      data[t] += cells[t.local[0] ^ 1];  // one_wavefront_barrier_of_two
    }
  });
}

void between_groups(const view& data) {
  hc::parallel_for_each(data.extent.tile(size), [=](hc::tiled_index<1> t) {
    data[t] = 1;  // between_groups
    t.barrier.wait();
    if (t.global[0] == 3 * size) data[t] += data[t.global - 1];  // between_groups
  });
}

void untiled_sum(const view& data) {
  hc::parallel_for_each(data.extent, [=](hc::index<1> i) {
    data[0] = i[0];  // untiled_sum
  });
}

/// Uses what the others misuse, correctly, among copies and host accesses on two queues.
void correct(const view& data) {
  const hc::accelerator_view other = hc::accelerator().create_view();
  const view total(1);
  int* const shared = hc::allocate<int>(count);
  for (int round = 0; round < 3; ++round) {
    total[0] = 0;
    for (int i = 0; i < count; ++i) shared[i] = 1;
    hc::parallel_for_each(data.extent.tile_with_dynamic(size, size * sizeof(int)), [=](hc::tiled_index<1> t) {
      tile_static int cells[size];
      t.group_memory<int>()[t.local[0]] = cells[t.local[0]] = shared[t.global[0]];
      t.barrier.wait();
      data[t] =
          cells[t.local[0] ^ 1] + hc::wavefront(t).shuffle_xor(t.group_memory<int>()[t.local[0] ^ 2], 1);
      hc::wavefront(t).barrier();
      cells[t.local[0]] = 1;
      hc::wavefront(t).barrier();
      shared[t.global[0]] = hc::group_reduce<size>(t, cells[t.local[0] ^ 3]);
    });
    hc::parallel_for_each_group(other, data.extent.tile<size>(), [=](hc::group<size> g) {
      tile_static int sum;
      g.once([&] { sum = 0; });
      g.for_each_item([&](hc::item<1> it) {
        hc::atomic_ref<int, hc::scope::group>(sum).fetch_add(data[it], std::memory_order_relaxed);
      });
      g.once([&] { hc::atomic_fetch_add(total.data(), sum); });
    }).then([=] {
        shared[0] += shared[1];
      }).get();
    if (total[0] != 2 * count || shared[0] != 2 * size) throw std::logic_error("a result is wrong");
  }
  hc::deallocate(shared);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, std::function<void(const view&)>> cases = {
      {"no_barrier", no_barrier},
      {"one_barrier_of_two", one_barrier_of_two},
      {"within_a_phase", within_a_phase},
      {"shuffle_for_a_barrier", shuffle_for_a_barrier},
      {"one_wavefront_barrier_of_two", one_wavefront_barrier_of_two},
      {"between_groups", between_groups},
      {"untiled_sum", untiled_sum},
      {"correct", correct}};
  std::vector<int> numbers(count);
  cases.at(argc == 2 ? argv[1] : "")(view(count, numbers));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
