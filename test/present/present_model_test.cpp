// Random calls on the present table, beside a simple model of OpenACC's rules.
#include "present/helpers.hpp"
#include "support/size.hpp"

#include <array>
#include <optional>
#include <random>

namespace {

/// Memory is an array of cells. Each has a value, and a pointer to a cell or null that never changes.
struct cell {
  cell* next;
  std::intptr_t value;
};

}  // namespace

template <>
struct hc::shape<cell> {
  static void describe(cell& each, auto& map) { map.object(each.next); }
};

namespace {

constexpr int cells = 24;
constexpr int null = -1;

struct span {
  int first;
  int count;
  int slot = null;  ///< The cell whose pointer names it.
};

class model {
 public:
  struct block {
    span range;
    hc::presence_counts counts;
  };
  struct state {
    int next = null;
    std::intptr_t host = 0;
    std::intptr_t device = 0;
    std::size_t attached = 0;
  };
  using counter = std::size_t hc::presence_counts::*;

  block* block_at(int position) {
    const auto found = std::ranges::find_if(blocks_, [&](const block& each) {
      return each.range.first <= position && position < each.range.first + each.range.count;
    });
    return found != blocks_.end() ? &*found : nullptr;
  }

  bool is_partly_present(span range) {
    for (int k = range.first; k < range.first + range.count; ++k) {
      if (block_at(k) != block_at(range.first)) return true;
    }
    return false;
  }
  bool is_present(span range) { return !is_partly_present(range) && block_at(range.first) != nullptr; }

  /// Returns whether it attached the slot.
  bool enter(span range, counter raised) {
    const bool has_parent = range.slot != null && block_at(range.slot) != nullptr;
    if (block_at(range.first) == nullptr) {
      blocks_.push_back({range, {}});
      update_device(range);
    }
    ++(block_at(range.first)->counts.*raised);
    return has_parent && attach(range.slot);
  }

  void leave(span range, counter lowered, bool copies, bool finalizes) {
    block* const holder = block_at(range.first);
    if (holder->counts.*lowered == 0) return;
    holder->counts.*lowered = finalizes ? 0 : holder->counts.*lowered - 1;
    if (range.slot != null) detach(range.slot, finalizes);
    if (holder->counts != hc::presence_counts()) return;
    if (copies) update_host(range);
    for (state& each : states_in(holder->range)) each.attached = 0;
    blocks_.erase(blocks_.begin() + (holder - blocks_.data()));
  }

  bool attach(int slot) {
    state& pointer = states[slot];
    if (block_at(slot) == nullptr || block_at(pointer.next) == nullptr) return false;
    ++pointer.attached;
    return true;
  }

  void detach(int slot, bool finalizes) {
    std::size_t& count = states[slot].attached;
    if (count != 0) count = finalizes ? 0 : count - 1;
  }

  void update_host(span range) {
    for (state& each : states_in(range)) each.host = each.device;
  }
  void update_device(span range) {
    for (state& each : states_in(range)) each.device = each.host;
  }

  std::span<state> states_in(span range) { return std::span(states).subspan(range.first, range.count); }

  std::array<state, cells> states;

 private:
  std::vector<block> blocks_;
};

class trial {
 public:
  trial(const hc::accelerator& device, unsigned seed)
      : env_(device.create_view()), has_own_memory_(device.name() != "cpu"), random_(seed) {
    for (int k = 0; k < cells; ++k) {
      model_.states[k].next = pick(4) == 0 ? null : pick(cells);
      memory_[k] = {model_.states[k].next != null ? &memory_[model_.states[k].next] : nullptr, 0};
    }
  }
  trial(const trial&) = delete;
  trial& operator=(const trial&) = delete;

  ~trial() {
    while (!scopes_.empty()) end_scope();
    for (cell& each : memory_) {
      if (env_.is_present(&each)) env_.remove(&each, 1, hc::finalize);
    }
  }

  void step() {
    const span range = pick_range();
    const bool finalizes = pick(4) == 0;
    switch (pick(11)) {
      case 0:
      case 1: return enter(range);
      case 2:
      case 3: return leave(range, pick(2) == 0, finalizes);
      case 4: return update(range, pick(2) == 0);
      case 5: return attach(range.first);
      case 6:
        finalizes ? env_.detach(&memory_[range.first].next, hc::finalize)
                  : env_.detach(&memory_[range.first].next);
        return model_.detach(range.first, finalizes);
      case 7: return write(range.first);
      case 8: return pick(2) == 0 ? begin_scope(range) : begin_deep_copy(range.first);
      default:
        if (!scopes_.empty()) end_scope();
    }
  }

  void compare() {
    for (int k = 0; k < cells; ++k) {
      const model::state& expected = model_.states[k];
      const model::block* const holder = model_.block_at(k);
      ASSERT_EQ(env_.counts(&memory_[k]), holder != nullptr ? holder->counts : hc::presence_counts()) << k;
      ASSERT_EQ(memory_[k].next, expected.next != null ? &memory_[expected.next] : nullptr) << k;
      ASSERT_EQ(env_.attach_count(&memory_[k].next), expected.attached) << k;
      if (has_own_memory_) {
        ASSERT_EQ(memory_[k].value, expected.host) << k;
      }
    }
    const int k = pick(cells);
    if (!has_own_memory_ || model_.block_at(k) == nullptr) return;
    const model::state& expected = model_.states[k];
    const cell found = test::on_device(env_, memory_[k]);
    ASSERT_EQ(found.value, expected.device);
    if (expected.attached != 0) {
      ASSERT_EQ(found.next, env_.device_ptr(memory_[k].next));
    }
  }

 private:
  struct open_scope {
    std::optional<hc::data_scope> plain;
    std::optional<hc::mapped<cell>> deep;
    std::vector<span> ranges;
    std::vector<int> attached;
  };

  int pick(int choices) { return static_cast<int>(random_() % static_cast<unsigned>(choices)); }

  span pick_range() {
    const int position = pick(cells);
    const int target = model_.states[position].next;
    const span start = target != null && pick(2) == 0 ? span{target, 1, position} : span{position, 1};
    return {start.first, std::min(1 + pick(3), cells - start.first), start.slot};
  }

  /// Calls `call(first, count)`, with `first` as a member if the range has a slot. False if it had to throw.
  template <class Call>
  bool call_on(span range, bool must_be_present, const Call& call) {
    cell* unnamed = &memory_[range.first];
    const auto run = [&] { call(range.slot != null ? memory_[range.slot].next : unnamed, range.count); };
    if (model_.is_partly_present(range)) {
      EXPECT_ERROR(hc::runtime_exception, run(), "partly overlaps");
    } else if (must_be_present && !model_.is_present(range)) {
      EXPECT_ERROR(hc::runtime_exception, run(), "is not present");
    } else {
      run();
      return true;
    }
    return false;
  }

  void enter(span range) {
    if (call_on(range, false, [&](cell*& first, int count) { env_.copyin(first, count); }))
      model_.enter(range, &hc::presence_counts::dynamic);
  }

  void leave(span range, bool copies, bool finalizes) {
    const auto call = [&](cell*& first, int count) {
      if (copies) return finalizes ? env_.copyout(first, count, hc::finalize) : env_.copyout(first, count);
      finalizes ? env_.remove(first, count, hc::finalize) : env_.remove(first, count);
    };
    if (call_on(range, true, call)) model_.leave(range, &hc::presence_counts::dynamic, copies, finalizes);
    detach_dangling();
  }

  /// A pointer whose target has gone may or may not get the same address again, so the model cannot follow
  /// it.
  void detach_dangling() {
    for (int k = 0; k < cells; ++k) {
      if (model_.states[k].attached == 0 || model_.block_at(model_.states[k].next) != nullptr) continue;
      env_.detach(&memory_[k].next, hc::finalize);
      model_.detach(k, true);
    }
  }

  void update(span range, bool to_host) {
    const auto call = [&](cell* first, int count) {
      to_host ? env_.update_host(first, count) : env_.update_device(first, count);
    };
    if (call_on(range, true, call)) to_host ? model_.update_host(range) : model_.update_device(range);
  }

  void attach(int slot) { EXPECT_EQ(env_.attach(&memory_[slot].next), model_.attach(slot)); }

  void write(int position) {
    if (pick(2) == 0 || model_.block_at(position) == nullptr) {
      memory_[position].value = model_.states[position].host = pick(1000);
    } else {
      model_.states[position].device = pick(1000);
      test::set_on_device(env_, memory_[position].value, model_.states[position].device);
    }
  }

  void begin_scope(span range) {
    open_scope next = {hc::data_scope(env_), std::nullopt, {{range.first, range.count}}, {}};
    if (!call_on(range, false, [&](cell*& first, int count) { next.plain->copy(first, count); })) return;
    if (model_.enter(range, &hc::presence_counts::structured)) next.attached = {range.slot};
    scopes_.push_back(std::move(next));
  }

  void begin_deep_copy(int root) {
    open_scope next = {std::nullopt, env_.deep_copy(memory_[root]), {}, {}};
    for (int k = root; k != null && std::ranges::count(next.ranges, k, &span::first) == 0;
         k = model_.states[k].next) {
      next.ranges.push_back({k, 1});
      model_.enter({k, 1}, &hc::presence_counts::structured);
    }
    for (const span each : next.ranges) {
      if (model_.attach(each.first)) next.attached.push_back(each.first);
    }
    scopes_.push_back(std::move(next));
  }

  /// Any of them, not only the innermost.
  void end_scope() {
    std::swap(scopes_[pick(static_cast<int>(scopes_.size()))], scopes_.back());
    const std::vector<span> ranges = scopes_.back().ranges;
    for (const int slot : scopes_.back().attached) model_.detach(slot, false);
    scopes_.pop_back();

    // All its counts fall at once, and each range of a block that goes is copied back.
    for (const span each : ranges) --model_.block_at(each.first)->counts.structured;
    for (const span each : ranges) {
      if (model_.block_at(each.first)->counts == hc::presence_counts()) model_.update_host(each);
    }
    for (const span each : ranges) ++model_.block_at(each.first)->counts.structured;
    for (const span each : ranges) model_.leave(each, &hc::presence_counts::structured, false, false);
    detach_dangling();
  }

  hc::data_environment env_;
  bool has_own_memory_;
  std::mt19937 random_;
  std::array<cell, cells> memory_ = {};
  model model_;
  std::vector<open_scope> scopes_;
};

TEST(present_table, agrees_with_a_model) {
  const unsigned seeds = test::sized(12U, 1U);
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    trial sequence(seed % 3 == 0 ? hc::accelerator("cpu") : test::with_own_memory(), seed);
    for (int step = 0; step < 400; ++step) {
      sequence.step();
      sequence.compare();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
