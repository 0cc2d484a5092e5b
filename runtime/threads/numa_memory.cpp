#include "threads/numa_memory.hpp"

#include "base/pages.hpp"

#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>

namespace hc::detail {
namespace {

/// Each policy splits a mapping, and a process that has 65,530 mappings can by default allocate no more.
constexpr std::size_t most_policies = 16'384;

/// The allocations that have policies, by their first page.
struct placed_allocations {
  struct entry {
    std::uintptr_t end;
    std::size_t policies;
  };

  static placed_allocations& instance() {
    static placed_allocations& all = *new placed_allocations;
    return all;
  }

  std::mutex mutex;
  std::map<std::uintptr_t, entry> by_address;
  std::size_t policies = 0;
};

/// Spares the frees of a process that places nothing the lock.
constinit std::atomic<bool> has_placed = false;

/// hwloc's function for this would need its topology to stay loaded. No nodes mean the default policy.
bool bind_pages(std::uintptr_t begin, std::uintptr_t end, const std::vector<int>& nodes) noexcept {
  constexpr std::size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
  constexpr std::size_t most_nodes = 1024;
  unsigned long mask[most_nodes / word_bits] = {};
  for (const std::size_t node : nodes) {
    if (node >= most_nodes) return false;
    mask[node / word_bits] |= 1UL << node % word_bits;
  }
  const long mode = nodes.empty() ? MPOL_DEFAULT : nodes.size() == 1 ? MPOL_PREFERRED : MPOL_INTERLEAVE;
  // The kernel reads one bit fewer than it is told.
  return syscall(SYS_mbind, begin, end - begin, mode, mask, most_nodes + 1, 0UL) == 0;
}

bool has_default_memory_policy() noexcept {
  int mode = -1;
  return syscall(SYS_get_mempolicy, &mode, nullptr, 0UL, nullptr, 0UL) == 0 && mode == MPOL_DEFAULT;
}

void clear_if_at_least(std::size_t policies, const void* start, std::size_t bytes) noexcept {
  if (bytes < least_placed_bytes || !has_placed.load()) return;
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  placed_allocations& all = placed_allocations::instance();
  std::unique_lock guard(all.mutex);
  const auto found = all.by_address.lower_bound(address);
  if (found == all.by_address.end() || found->first >= address + bytes || found->second.policies < policies)
    return;
  all.policies -= found->second.policies;
  const auto removed = all.by_address.extract(found);
  guard.unlock();
  bind_pages(removed.key(), removed.mapped().end, {});
}

}  // namespace

numa_mode usable_numa_mode(const worker_layout& layout, numa_mode asked) noexcept {
  if (layout.nodes().size() < 2 || layout.machine().source == topology_source::other_machine)
    return numa_mode::off;
  return asked == numa_mode::blocks && !layout.is_pinned() ? numa_mode::off : asked;
}

numa_mode process_numa_mode() {
  static const numa_mode mode = [] {
    const numa_mode usable = usable_numa_mode(worker_layout::of_process(), process_settings().numa);
    return usable != numa_mode::off && has_default_memory_policy() ? usable : numa_mode::off;
  }();
  return mode;
}

std::vector<page_policy> plan_pages(const worker_layout& layout, worker_range users, numa_mode mode,
                                    std::uintptr_t start, std::size_t bytes) {
  if (mode == numa_mode::off || bytes < least_placed_bytes) return {};
  std::vector<node_workers> nodes = layout.nodes();
  std::erase_if(nodes, [&](const node_workers& each) { return !users.contains(each.workers.first); });
  if (nodes.empty()) return {};

  // The pages at the two ends may hold other allocations too.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t first = (start + page - 1) / page * page;
  const std::uintptr_t last = (start + bytes) / page * page;
  if (mode == numa_mode::interleave) {
    page_policy whole = {first, last, {}};
    for (const node_workers& each : nodes) whole.nodes.push_back(each.node);
    return {whole};
  }

  // A border inside a huge page would split it, but small parts would lose more by moving their borders so
  // far.
  const std::size_t step = bytes / nodes.size() >= 4 * huge_page_bytes ? huge_page_bytes : page;
  const auto workers = static_cast<std::size_t>(users.count);
  std::vector<page_policy> plan;
  std::uintptr_t begin = first;
  for (const node_workers& each : nodes) {
    const auto so_far = static_cast<std::size_t>(each.workers.first + each.workers.count - users.first);
    const std::uintptr_t border = (start + bytes / workers * so_far + step / 2) / step * step;
    const std::uintptr_t end = so_far == workers ? last : std::clamp(border, begin, last);
    if (end > begin) plan.push_back({begin, end, {each.node}});
    begin = end;
  }
  return plan;
}

void set_page_policies(const std::vector<page_policy>& plan) {
  if (plan.empty()) return;
  placed_allocations& all = placed_allocations::instance();
  {
    const std::lock_guard guard(all.mutex);
    if (all.policies + plan.size() > most_policies) return;
    all.by_address.emplace(plan.front().begin, placed_allocations::entry{plan.back().end, plan.size()});
    all.policies += plan.size();
  }
  has_placed.store(true);
  for (const page_policy& each : plan) {
    // A policy acts only on new pages, and malloc may have returned ones that were in use before.
    if (bind_pages(each.begin, each.end, each.nodes))
      syscall(SYS_madvise, each.begin, each.end - each.begin, long{MADV_DONTNEED});
  }
}

void place_pages(worker_range users, void* start, std::size_t bytes) noexcept try {
  if (bytes < least_placed_bytes) return;
  set_page_policies(plan_pages(worker_layout::of_process(), users, process_numa_mode(),
                               reinterpret_cast<std::uintptr_t>(start), bytes));
} catch (const std::bad_alloc&) {
  // The allocation is as usable without a policy.
  return;
}

void undo_division_among_nodes(const void* start, std::size_t bytes) noexcept {
  clear_if_at_least(2, start, bytes);
}

void clear_page_policies(const void* start, std::size_t bytes) noexcept {
  clear_if_at_least(1, start, bytes);
}

}  // namespace hc::detail
