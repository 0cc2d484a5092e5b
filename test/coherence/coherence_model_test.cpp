#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

#include <array>
#include <random>

namespace test {
namespace {

/// Runs random operations on sections of one matrix, beside a plain array that knows where each cell is
/// valid.
class model {
 public:
  explicit model(unsigned seed) : random_(seed) {
    for (int each = 0; each < size * size; ++each) cells_.push_back({each, on_host});
  }

  void step() {
    const area where = random_area();
    const int queue = pick(static_cast<int>(queues_.size()));
    switch (pick(8)) {
      case 0: return read_on_host(where);
      case 1: return write_on_host(where);
      case 2: return discard(where);
      case 3: return copy(where);
      case 4: return read_in_kernel(where, queue);
      case 5: return synchronize(where, queue);
      default: return write_in_kernel(where, queue);
    }
  }

  /// Every transfer so far was of stale bytes.
  void check_traffic() {
    for (std::size_t device = 0; device < meters_.size(); ++device) {
      const moved bytes = meters_[device].take();
      moved_ += bytes.to_device + bytes.to_host;
    }
    ASSERT_LE(moved_, stale_ * sizeof(int));
  }

  void finish() {
    for (const auto& [seen, expected] : kernel_reads_) {
      for (std::size_t at = 0; at < expected.size(); ++at) {
        ASSERT_TRUE(!expected[at].places || seen.data()[at] == expected[at].value);
      }
    }
    view_ = hc::array_view<int, 2>(1, 1);
    for (std::size_t at = 0; at < cells_.size(); ++at)
      ASSERT_TRUE(!cells_[at].places || source_[at] == cells_[at].value);
  }

 private:
  static constexpr int size = 12;
  static constexpr unsigned on_host = 1;

  struct cell {
    int value;
    unsigned places;  ///< None while its contents are unspecified.
  };

  struct area {
    hc::index<2> origin;
    hc::extent<2> extent;
  };

  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  area place(hc::extent<2> extent) {
    return {{pick(size - extent[0] + 1), pick(size - extent[1] + 1)}, extent};
  }
  area random_area() { return place({1 + pick(size), pick(2) == 0 ? size : 1 + pick(size)}); }
  hc::array_view<int, 2> section(const area& where) const {
    return view_.section(where.origin, where.extent);
  }
  static unsigned place_of(int queue) { return queue == 4 ? on_host : 2U << (queue / 2); }

  std::vector<cell*> cells_of(const area& where) {
    std::vector<cell*> found;
    for (int row = 0; row < where.extent[0]; ++row) {
      for (int column = 0; column < where.extent[1]; ++column) {
        found.push_back(&cells_[(where.origin[0] + row) * size + where.origin[1] + column]);
      }
    }
    return found;
  }

  bool is_specified(const area& where) {
    return std::ranges::all_of(cells_of(where), [](const cell* each) { return each->places != 0; });
  }

  void fetch(const area& where, unsigned to) {
    for (cell* const each : cells_of(where)) {
      if (each->places == 0 || (each->places & to) != 0) continue;
      // Between back ends it passes through the host.
      const bool has_stopover = devices_differ_ && to != on_host && (each->places & on_host) == 0;
      stale_ += has_stopover ? 2 : 1;
      each->places |= to | (has_stopover ? on_host : 0);
    }
  }

  void read_on_host(const area& where) {
    fetch(where, on_host);
    const hc::array_view<const int, 2> part = section(where);
    int at = 0;
    for (const cell* const each : cells_of(where)) {
      const int seen = part(at / where.extent[1], at % where.extent[1]);
      ASSERT_TRUE(each->places == 0 || seen == each->value);
      ++at;
    }
  }

  void write_on_host(const area& where) {
    fetch(where, on_host);
    const hc::array_view<int, 2> part = section(where);
    int at = 0;
    for (cell* const each : cells_of(where)) {
      if (each->places == 0 || at % 3 == 0)
        part(at / where.extent[1], at % where.extent[1]) = each->value = pick(1000);
      each->places = on_host;
      ++at;
    }
  }

  void discard(const area& where) {
    section(where).discard_data();
    for (cell* const each : cells_of(where)) each->places = 0;
  }

  void write_in_kernel(const area& where, int queue) {
    const bool reads = is_specified(where);
    const int term = pick(1000);
    fetch(where, place_of(queue));
    reads ? update(queues_[queue], section(where), 3, term) : assign(queues_[queue], section(where), term);
    for (cell* const each : cells_of(where))
      *each = {reads ? (each->value * 3 + term) % 100003 : term, place_of(queue)};
  }

  /// What it saw is looked at only in the end, so that nothing waits now.
  void read_in_kernel(const area& where, int queue) {
    fetch(where, place_of(queue));
    const hc::array_view<int, 2> seen(where.extent);
    transcribe(queues_[queue], section(where), seen);
    kernel_reads_.emplace_back(seen, std::vector<cell>());
    for (const cell* const each : cells_of(where)) kernel_reads_.back().second.push_back(*each);
  }

  void synchronize(const area& where, int queue) {
    fetch(where, place_of(queue));
    queue == 4 ? section(where).synchronize_async() : section(where).synchronize_to_async(queues_[queue]);
  }

  /// Where a copy reads is the runtime's choice, so the model first puts the source on the host.
  void copy(const area& from) {
    if (!is_specified(from)) return;
    const area to = place(from.extent);
    synchronize(from, 4);
    hc::copy_async(section(from), section(to));
    std::vector<int> values;
    for (const cell* const each : cells_of(from)) values.push_back(each->value);
    auto next = values.begin();
    for (cell* const each : cells_of(to)) *each = {*next++, on_host};
  }

  std::mt19937 random_;
  hc::accelerator first_ = with_own_memory();
  hc::accelerator second_{first_.name() == "checked" ? "checked:1" : "checked"};
  bool devices_differ_ = first_.info().is_gpu;
  std::array<hc::accelerator_view, 5> queues_ = {first_.create_view(), first_.create_view(),
                                                 second_.create_view(), second_.create_view(),
                                                 queue_on("cpu")};
  std::array<transfer_meter, 2> meters_ = {transfer_meter(first_), transfer_meter(second_)};
  std::vector<int> source_ = counting(std::size_t{size} * size);
  hc::array_view<int, 2> view_{size, size, source_};
  std::vector<cell> cells_;
  std::vector<std::pair<hc::array_view<int, 2>, std::vector<cell>>> kernel_reads_;
  std::uint64_t stale_ = 0;
  std::uint64_t moved_ = 0;
};

TEST(coherence_model, random_operations_agree_with_a_plain_array_and_move_only_stale_bytes) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    model run(seed);
    for (int step = 0; step < 300; ++step) {
      run.step();
      run.check_traffic();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
    run.finish();
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace test
