#include "coherence/array_references.hpp"

#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "coherence/capture.hpp"
#include "future/access.hpp"
#include "future/recorder.hpp"

#include <hc/detail/abi/array_loan.hpp>
#include <hc/exception.hpp>

#include <algorithm>
#include <cstring>
#include <map>

namespace hc::detail {
namespace {

/// A word that points this far ahead of an array may be the `this` of an object that holds it. An array that
/// is taken for used when it is not gets an order that it did not need, and the kernel's failure.
constexpr std::uintptr_t owner_bytes = 2048;

constinit std::atomic<bool> is_allowed = false;

/// The live arrays by their addresses. They are spread over many shards, and a launch locks only those that
/// hold an array and that one of its words points near.
struct shard {
  atomic<bool> has_arrays = false;
  spin_lock lock;
  std::map<std::uintptr_t, storage*> by_address;

  static shard& of(std::uintptr_t address) {
    // A prime, so that the stacks of different threads, which lie a power of two apart, get different shards.
    constexpr std::size_t count = 1021;
    static auto& all = *new std::array<shard, count>;
    return all[address / owner_bytes % count];
  }
};

void add_array(storage& data, device& target, std::unique_ptr<view_uses>& uses) {
  if (target.info().is_gpu) {
    throw unsupported_feature(
        text("launch on ", target.info().name,
             ": the kernel captures an array by reference, which a GPU cannot follow: see "
             "docs/porting.md"));
  }
  if (data.home->accelerator().info().max_group_size == 0) {
    throw runtime_exception(
        text("launch on ", target.info().name,
             ": the kernel captures an array of the cpu_accelerator, which kernels cannot reach: "
             "capture an array_view of it"));
  }
  if (!uses) uses = std::make_unique<view_uses>();
  uses->add_array_reference(data, place_for(target));
}

bool is_same_hardware(const device& one, const device& other) noexcept {
  const bool has_numa_node = one.capabilities().is_part_of_another || other.capabilities().is_part_of_another;
  return &one == &other || (has_numa_node && one.is_in_family_of(other));
}

}  // namespace

bool allow_array_references() noexcept {
  is_allowed.store(true, std::memory_order_relaxed);
  return true;
}

bool are_array_references_allowed() noexcept { return is_allowed.load(std::memory_order_relaxed); }

void add_referenced_arrays(std::span<const std::byte> kernel, device& target,
                           std::unique_ptr<view_uses>& uses) {
  for (; kernel.size() >= sizeof(std::uintptr_t); kernel = kernel.subspan(sizeof(std::uintptr_t))) {
    std::uintptr_t word = 0;
    std::memcpy(&word, kernel.data(), sizeof(word));
    for (shard* const near : {&shard::of(word), &shard::of(word + owner_bytes)}) {
      if (!near->has_arrays.load(std::memory_order_relaxed)) continue;
      const std::lock_guard guard(near->lock);
      for (auto next = near->by_address.lower_bound(word);
           next != near->by_address.end() && next->first - word < owner_bytes; ++next) {
        storage& data = *next->second;
        if (next->first == word ||
            (!target.info().is_gpu && is_same_hardware(data.home->accelerator(), target)))
          add_array(data, target, uses);
      }
    }
  }
}

int hc_lend_view_1(const void* array, const void* view, std::size_t bytes, void* copy) noexcept {
  const auto address = reinterpret_cast<std::uintptr_t>(array);
  shard& own = shard::of(address);
  const std::lock_guard guard(own.lock);
  const auto found = own.by_address.find(address);
  if (found == own.by_address.end()) return 0;
  const host_address start = std::atomic_ref(found->second->lent).load(std::memory_order_acquire);
  if (start == host_address{} && found->second->bytes != 0) return 0;

  // A view ends in its link, and that of an array starts at the first element.
  const view_link bare = {.data = reinterpret_cast<void*>(start)};  // NOLINT(performance-no-int-to-ptr)
  std::memcpy(copy, view, bytes - sizeof bare);
  std::memcpy(static_cast<std::byte*>(copy) + bytes - sizeof bare, &bare, sizeof bare);
  return 1;
}

void array_loan::offer(const view_link& link) noexcept {
  if (!are_array_references_allowed() || !link.is_tracked() || is_locked_out()) return;
  record_ = link.record;
  const auto address = reinterpret_cast<std::uintptr_t>(array_);
  shard& own = shard::of(address);
  const std::lock_guard guard(own.lock);
  own.by_address[address] = &storage::of(record_);
  own.has_arrays.store(true, std::memory_order_relaxed);
}

void array_loan::recall() noexcept {
  if (record_ == view_link::bare || is_locked_out()) return;
  storage& data = storage::of(std::exchange(record_, view_link::bare));
  {
    const auto address = reinterpret_cast<std::uintptr_t>(array_);
    shard& own = shard::of(address);
    const std::lock_guard guard(own.lock);
    own.by_address.erase(address);
    own.has_arrays.store(!own.by_address.empty(), std::memory_order_relaxed);
  }
  if (recorder* const recording = recorder::current()) recording->note_end_of_array(data);
  if (this_thread_views.in_kernel || this_thread_context.in_bookkeeping) return;
  record_guard guard(data.lock);
  const std::vector<ref<node>> kernels = std::exchange(data.referring_kernels, {});
  guard.unlock();
  for (const ref<node>& each : kernels) each->wait();
}

}  // namespace hc::detail
