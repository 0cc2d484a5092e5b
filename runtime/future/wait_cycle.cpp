#include "future/wait_cycle.hpp"

#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "threads/thread_pool.hpp"

#include <hc/exception.hpp>

#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace hc::detail {
namespace {

struct sleepers {
  std::mutex mutex;
  std::unordered_map<const node*, node*> awaited_by;  ///< Each sleeper keeps alive what it waits for.

  static sleepers& instance() {
    static sleepers& all = *new sleepers;
    return all;
  }

  /// What a continuation is asleep on, or null.
  ref<node> awaited(const node& sleeper) {
    const std::lock_guard guard(mutex);
    const auto asleep = awaited_by.find(&sleeper);
    return ref<node>(asleep != awaited_by.end() ? asleep->second : nullptr);
  }

  /// Under the lock. How many sleepers lie on the way from `first` to `goal`, if there is a way.
  std::optional<std::size_t> count_between(node& first, const node& goal) const {
    std::size_t waits = 0;
    ref<node> checkpoint;
    ref<node> next(&first);
    for (std::size_t links = 1; next && next.get() != checkpoint.get(); ++links) {
      if (next.get() == &goal) return waits;
      if (std::has_single_bit(links)) checkpoint = next;
      const auto asleep = awaited_by.find(next.get());
      const bool is_asleep = asleep != awaited_by.end();
      next = is_asleep ? ref<node>(asleep->second) : next->unfinished_input();
      if (is_asleep) ++waits;
    }
    return std::nullopt;
  }
};

/// While one lives, a running continuation is known to sleep until `awaited` ends.
class listed_sleeper {
 public:
  /// The wait that would close a circle is the one that is refused, so the list never holds one.
  listed_sleeper(const node& self, node& awaited) : self_(self) {
    // No value of the user's may die under the lock.
    const bookkeeping_scope no_waiting;
    sleepers& all = sleepers::instance();
    const std::lock_guard guard(all.mutex);
    if (const auto others = all.count_between(awaited, self)) {
      throw runtime_exception(text("a wait inside a continuation would never end: it closes a cycle of ",
                                   *others + 1, " continuations that wait for one another"));
    }
    all.awaited_by.emplace(&self, &awaited);
  }
  listed_sleeper(const listed_sleeper&) = delete;
  listed_sleeper& operator=(const listed_sleeper&) = delete;
  ~listed_sleeper() {
    const std::lock_guard guard(sleepers::instance().mutex);
    sleepers::instance().awaited_by.erase(&self_);
  }

 private:
  const node& self_;
};

/// Any one input of a `when_any` counts, because the others may never end.
bool stands_behind(node& later, const std::unordered_set<const node*>& earlier) {
  std::unordered_set<const node*> seen;
  std::vector<ref<node>> found = {ref<node>(&later)};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const node* const work = found[next].get();
    if (work == nullptr || work->is_ready() || !seen.insert(work).second) continue;
    if (earlier.contains(work)) return true;
    work->append_prerequisites(found);
  }
  return false;
}

/// False if the wait was refused, because it would close a cycle with other continuations.
bool try_wait(node& awaited) {
  try {
    awaited.wait();
  } catch (const runtime_exception&) {
    return false;
  }
  return true;
}

}  // namespace

std::vector<ref<node>> wait_unless_behind_caller(std::span<const ref<node>> awaited) {
  const node* const self = this_thread_context.continuation;
  std::unordered_set<const node*> blocked;
  if (self != nullptr) blocked.insert(self);
  std::vector<ref<node>> left_out;
  for (const ref<node>& each : awaited) {
    if ((blocked.empty() || !stands_behind(*each, blocked)) && try_wait(*each)) continue;
    left_out.push_back(each);
    blocked.insert(each.get());
  }
  return left_out;
}

void sleep_unless_in_cycle(node& awaited, ticks deadline) {
  const node* const self = this_thread_context.continuation;
  std::optional<listed_sleeper> listed;
  if (self != nullptr) listed.emplace(*self, awaited);
  if (awaited.spin_until_ready() || awaited.sleep_until_ready(std::min(deadline, now() + 1000 * millisecond)))
    return;
  if (self != nullptr && thread_pool::instance().is_starved()) {
    throw runtime_exception(
        "a wait inside a continuation: each one that waits holds a thread, and the system refuses another "
        "thread for the work that is left. Chain them with then");
  }
}

std::vector<ref<node>> promises_that_block_all(std::vector<ref<node>> pending) {
  const auto has_ended = [](const ref<node>& each) { return !each || each->is_ready(); };
  std::vector<ref<node>> promises;
  std::unordered_set<const node*> seen;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const ref<node> each = pending[next];
    if (has_ended(each) || !seen.insert(each.get()).second) continue;
    const std::size_t known = pending.size();
    each->append_prerequisites(pending);
    pending.push_back(sleepers::instance().awaited(*each));
    if (each->type() == node::kind::promise) {
      promises.push_back(each);
    } else if (std::ranges::all_of(std::span(pending).subspan(known), has_ended)) {
      return {};
    }
  }
  return promises;
}

bool follows_closely(node* later, const node& earlier) noexcept {
  constexpr int most_links = 16;
  if (later == nullptr || later->type() != node::kind::continuation) return false;
  ref<node> next(later);
  for (int link = 0; link < most_links && next && next.get() != &earlier; ++link)
    next = next->unfinished_input();
  return next.get() == &earlier;
}

void break_cycle_behind(node& member) noexcept {
  std::vector<ref<node>> chain = {ref<node>(&member)};
  for (ref<node> next = member.unfinished_input(); next && next.get() != &member;
       next = next->unfinished_input())
    chain.push_back(next);
  for (const ref<node>& each : chain) each->break_cycle();
}

}  // namespace hc::detail
