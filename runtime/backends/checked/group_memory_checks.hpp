// Finds overruns of group memory, races in it, and reads of bytes that no item has written.
#pragma once

#include "backends/checked/item_order.hpp"
#include "backends/checked/memory_access.hpp"

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hc::detail::checked {

struct item_problem {
  int item;  ///< Its position in the group.
  std::string text;
};

/// Serves one launch. It keeps the last accesses to each byte.
class group_memory_checker {
  struct past_access {
    const char* site = nullptr;
    logical_time time : 48 = 0;
    logical_time item : 15 = 0;
    logical_time is_repeated : 1 = 0;  ///< Several items have written this same value.
  };

  struct byte_history {
    past_access write;
    past_access atomic_write;
    past_access reads[2];  ///< Of different items, so that one of them is not the next writer's.
  };

 public:
  /// A `tile_static` variable, or the dynamic memory.
  struct variable {
    address_range range;
    const char* name;  ///< Null for the dynamic memory.
    std::vector<byte_history> bytes = {};
  };

  group_memory_checker(int items, int wavefront_size, std::function<std::string(int)> describe_item)
      : order_(items, wavefront_size), describe_item_(std::move(describe_item)) {}

  item_order& order() noexcept { return order_; }

  /// Does nothing if the variable is known.
  void add_variable(const address_range& range, const char* name);

  /// The variable that the access is meant for, even if it misses it. Null if it is for other memory.
  variable* variable_for(const memory_access& access) noexcept;
  static std::string describe_overrun(const variable& missed, const memory_access& access);

  /// For an access within the variable. A plain write is judged by `finish_write`.
  void record(variable& target, const memory_access& access, int item);

  /// Call it once the running item has made its last access. A write that changes nothing is no race, because
  /// kernels for GPUs often let all items store the same value.
  void finish_write() {
    if (write_) judge_write();
  }

  /// Code that is not instrumented may have written any byte.
  void note_unseen_writes() noexcept { has_unseen_writes_ = true; }
  bool has_unseen_writes() const noexcept { return has_unseen_writes_; }

  void group_begins() noexcept {
    order_.group_begins();
    has_unseen_writes_ = false;
  }

  const std::optional<item_problem>& race() const noexcept { return race_; }

  /// A race between lanes that an old kernel's fences keep in step. Only the launch's first is given, once.
  std::optional<item_problem> take_reliance_on_lockstep() { return std::exchange(lockstep_, std::nullopt); }

  /// Until the next barrier, another item's write may yet show that the cause is a race.
  const std::optional<item_problem>& uninitialised_read() const noexcept { return uninitialised_read_; }

 private:
  struct unfinished_write {
    variable* target;
    memory_access access;
    int item;
  };

  void judge_write();
  void require_initialised(const variable& target, const memory_access& access, int item);
  void require_order(const past_access& earlier, const char* verb, const variable& target,
                     const memory_access& access, int item);
  void report_conflict(const past_access& earlier, const char* verb, const variable& target,
                       const memory_access& access, int item);
  past_access stamp(const memory_access& access, int item) const noexcept;

  item_order order_;
  std::function<std::string(int)> describe_item_;
  std::deque<variable> variables_;
  std::optional<unfinished_write> write_;
  std::vector<std::byte> overwritten_;  ///< What that write replaces.
  bool has_unseen_writes_ = false;
  bool has_relied_on_lockstep_ = false;
  std::optional<item_problem> lockstep_;
  std::optional<item_problem> race_;
  std::optional<item_problem> uninitialised_read_;
};

}  // namespace hc::detail::checked
