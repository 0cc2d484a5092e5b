// Random operations on views of ranks 1 to 4 over one storage, which are reshaped, transposed and strided.
#include "support/views.hpp"

#include <array>
#include <numeric>
#include <random>
#include <ranges>

namespace test {
namespace {

template <int N>
using strided = hc::array_view<int, N, hc::layout::strided>;

template <int N>
struct step_cells {
  strided<N> cells;
  int term;
  bool reads;
  HC_FN void operator()(hc::index<N> i) const { cells[i] = reads ? (cells[i] * 3 + term) % 100003 : term; }
};

template <int N>
struct transcribe_cells {
  hc::array_view<const int, N, hc::layout::strided> from;
  hc::array_view<int, N> to;
  HC_FN void operator()(hc::index<N> i) const { to[i] = from[i]; }
};

/// Beside the views it keeps a plain array that knows where each cell is valid.
class model {
 public:
  model(unsigned seed, const hc::accelerator& device)
      : random_(seed),
        queues_{device.create_view(), device.create_view(), queue_on("checked:1"), queue_on("cpu")},
        meters_{transfer_meter(device), transfer_meter(hc::accelerator("checked:1"))},
        passes_host_(device.info().is_gpu) {
    for (const int each : source_) cells_.push_back({each, on_host});
  }

  void step() {
    const int rank = 1 + pick(4);
    rank == 1 ? step<1>() : rank == 2 ? step<2>() : rank == 3 ? step<3>() : step<4>();
    for (transfer_meter& each : meters_) {
      const moved bytes = each.take();
      moved_ += bytes.to_device + bytes.to_host;
    }
    ASSERT_LE(moved_, stale_ * sizeof(int));
  }

  void finish() {
    for (const auto& [seen, expected] : kernel_reads_) {
      for (std::size_t at = 0; at < expected.size(); ++at)
        ASSERT_TRUE(expected[at].places == 0 || seen.data()[at] == expected[at].value);
    }
    all_ = hc::array_view<int>(1);
    for (std::size_t at = 0; at < cells_.size(); ++at)
      ASSERT_TRUE(cells_[at].places == 0 || source_[at] == cells_[at].value);
  }

 private:
  static constexpr int size = 720;
  static constexpr unsigned on_host = 1;

  struct cell {
    int value;
    unsigned places;  ///< None while its contents are unspecified.
  };

  template <int N>
  struct part {
    strided<N> view;
    std::vector<hc::index<N>> indices;
    std::vector<cell*> cells;
  };

  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  static unsigned place_of(int queue) { return queue == 3 ? on_host : 2U << (queue / 2); }

  int random_length(int rank) {
    constexpr int lengths[] = {2, 3, 4, 6, 6, 12, 24};
    return rank == 1 ? 200 : lengths[pick(rank == 4 ? 4 : 7)];
  }
  int all_or_part_of(int length) { return pick(3) == 0 ? length : 1 + pick(length); }

  /// Elements of a random shape somewhere in the storage, with the dimensions in a random order and some of
  /// them thinned out. No public call derives such a view from another, so this changes a section's strides.
  template <int N>
  part<N> random_part(const hc::extent<N>* wanted = nullptr) {
    for (;;) {
      std::array<int, N> order = {};
      std::iota(order.begin(), order.end(), 0);
      if (pick(3) == 0) std::ranges::shuffle(order, random_);
      hc::extent<N> extent;
      hc::detail::stride_list<N> strides = {};
      std::int64_t pitch = 1;
      std::int64_t reach = 1;
      for (const int d : order | std::views::reverse) {
        const int length = random_length(N);
        const int step = pick(4) == 0 ? 2 + pick(2) : 1;
        extent[d] = wanted != nullptr ? (*wanted)[d] : all_or_part_of(length);
        strides.values[d] = pitch * step;
        reach += (extent[d] - 1) * strides.values[d];
        pitch *= std::max(length, (extent[d] - 1) * step + 1);
      }
      if (reach <= size)
        return part_at<N>(pick(2) == 0 ? 0 : pick(size - static_cast<int>(reach) + 1), extent, strides);
    }
  }

  template <int N>
  part<N> part_at(int first, const hc::extent<N>& extent, const hc::detail::stride_list<N>& strides) {
    using hc::detail::view_access;
    const hc::detail::view_link link = view_access::share(all_.section(first, size - first));
    part<N> made = {
        view_access::adopt<strided<N>>(view_access::mapping<hc::layout::strided>(extent, strides), link),
        {},
        {}};
    for (std::int64_t number = 0; number < static_cast<std::int64_t>(extent.size()); ++number) {
      hc::index<N> index;
      std::int64_t at = first;
      for (std::int64_t d = N - 1, rest = number; d >= 0; rest /= extent[static_cast<int>(d--)]) {
        index[static_cast<int>(d)] = static_cast<int>(rest % extent[static_cast<int>(d)]);
        at += index[static_cast<int>(d)] * strides.values[d];
      }
      made.indices.push_back(index);
      made.cells.push_back(&cells_[at]);
    }
    return made;
  }

  void fetch(const std::vector<cell*>& cells, unsigned to) {
    for (cell* const each : cells) {
      if (each->places == 0 || (each->places & to) != 0) continue;
      const bool has_stopover = passes_host_ && to != on_host && (each->places & on_host) == 0;
      stale_ += has_stopover ? 2 : 1;
      each->places |= to | (has_stopover ? on_host : 0);
    }
  }

  template <int N>
  void step() {
    const part<N> where = random_part<N>();
    const int queue = pick(4);
    const bool is_specified =
        std::ranges::all_of(where.cells, [](const cell* each) { return each->places != 0; });
    switch (pick(9)) {
      case 0: return use_on_host(where, false);
      case 1: return use_on_host(where, true);
      case 2: return discard(where);
      case 3: return is_specified ? copy(where) : void();
      case 4: return read_in_kernel(where, queue);
      default: return write_in_kernel(where, queue, is_specified);
    }
  }

  template <int N>
  void use_on_host(const part<N>& where, bool writes) {
    fetch(where.cells, on_host);
    const hc::array_view<const int, N, hc::layout::strided> input = where.view;
    for (std::size_t at = 0; at < where.cells.size(); ++at) {
      cell& expected = *where.cells[at];
      ASSERT_TRUE(input[where.indices[at]] == expected.value || expected.places == 0);
      if (writes) where.view[where.indices[at]] = (expected = {pick(1000), on_host}).value;
    }
  }

  template <int N>
  void discard(const part<N>& where) {
    where.view.discard_data();
    for (cell* const each : where.cells) each->places = 0;
  }

  template <int N>
  void write_in_kernel(const part<N>& where, int queue, bool reads) {
    const int term = pick(1000);
    fetch(where.cells, place_of(queue));
    hc::parallel_for_each(queues_[queue], where.view.extent, step_cells<N>{where.view, term, reads});
    for (cell* const each : where.cells)
      *each = {reads ? (each->value * 3 + term) % 100003 : term, place_of(queue)};
  }

  /// What it saw is looked at only in the end, so that nothing waits now.
  template <int N>
  void read_in_kernel(const part<N>& where, int queue) {
    fetch(where.cells, place_of(queue));
    const hc::array_view<int> seen(static_cast<int>(where.cells.size()));
    hc::parallel_for_each(queues_[queue], where.view.extent,
                          transcribe_cells<N>{where.view, seen.view_as(where.view.extent)});
    kernel_reads_.emplace_back(seen, std::vector<cell>());
    for (const cell* const each : where.cells) kernel_reads_.back().second.push_back(*each);
  }

  /// Where a copy reads is the runtime's choice, so the model first puts the source on the host.
  template <int N>
  void copy(const part<N>& from) {
    const part<N> to = random_part<N>(&from.view.extent);
    fetch(from.cells, on_host);
    if (pick(2) == 0) {
      from.view.synchronize_async();
      hc::copy_async(from.view, to.view);
    } else {
      from.view.synchronize();
      hc::copy(from.view, to.view);
    }
    std::vector<int> values;
    values.reserve(from.cells.size());
    for (const cell* const each : from.cells) values.push_back(each->value);
    for (std::size_t at = 0; at < values.size(); ++at) *to.cells[at] = {values[at], on_host};
  }

  std::mt19937 random_;
  std::array<hc::accelerator_view, 4> queues_;
  std::array<transfer_meter, 2> meters_;
  bool passes_host_;
  std::vector<int> source_ = counting(size);
  hc::array_view<int> all_{size, source_};
  std::vector<cell> cells_;
  std::vector<std::pair<hc::array_view<int>, std::vector<cell>>> kernel_reads_;
  std::uint64_t stale_ = 0;
  std::uint64_t moved_ = 0;
};

TEST(coherence_model, views_of_any_rank_and_layout_agree_with_a_plain_array_and_move_only_stale_bytes) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    model run(seed, with_own_memory());
    for (int step = 0; step < 150; ++step) {
      run.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
    run.finish();
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace test
