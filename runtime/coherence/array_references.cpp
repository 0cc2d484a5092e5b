#include "coherence/array_references.hpp"

#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"

#include <hc/detail/abi/array_loan.hpp>
#include <hc/exception.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include "coherence/capture.hpp"

namespace hc::detail {
namespace {

/// A word that points this far ahead of an array may be the `this` of an object that holds it. An array that
/// is taken for used when it is not gets an order that it did not need, and the kernel's failure.
constexpr std::uintptr_t owner_bytes = 2048;

constinit std::atomic<bool> is_allowed = false;

struct live_arrays {
  std::mutex mutex;
  std::map<std::uintptr_t, storage*> by_address;

  static live_arrays& instance() {
    static live_arrays& all = *new live_arrays;
    return all;
  }
};

void lend(storage& data, device& target, std::unique_ptr<view_uses>& uses) {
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
  uses->add_loan(data, place_for(target));
}

}  // namespace

bool allow_array_references() noexcept {
  is_allowed.store(true, std::memory_order_relaxed);
  return true;
}

bool are_array_references_allowed() noexcept { return is_allowed.load(std::memory_order_relaxed); }

void add_referenced_arrays(std::span<const std::byte> kernel, device& target,
                           std::unique_ptr<view_uses>& uses) {
  live_arrays& arrays = live_arrays::instance();
  const std::lock_guard guard(arrays.mutex);
  for (; kernel.size() >= sizeof(std::uintptr_t) && !arrays.by_address.empty();
       kernel = kernel.subspan(sizeof(std::uintptr_t))) {
    std::uintptr_t word = 0;
    std::memcpy(&word, kernel.data(), sizeof(word));
    for (auto next = arrays.by_address.lower_bound(word);
         next != arrays.by_address.end() && next->first - word < owner_bytes; ++next) {
      storage& data = *next->second;
      if (next->first == word || (!target.info().is_gpu && &data.home->accelerator() == &target))
        lend(data, target, uses);
    }
  }
}

void array_loan::offer(const view_link& link) noexcept {
  if (!are_array_references_allowed() || !link.is_tracked() || is_locked_out()) return;
  record_ = link.record;
  const std::lock_guard guard(live_arrays::instance().mutex);
  live_arrays::instance().by_address[reinterpret_cast<std::uintptr_t>(array_)] = &storage::of(record_);
}

void array_loan::recall() noexcept {
  if (record_ == view_link::bare || is_locked_out()) return;
  storage& data = storage::of(std::exchange(record_, view_link::bare));
  {
    const std::lock_guard guard(live_arrays::instance().mutex);
    live_arrays::instance().by_address.erase(reinterpret_cast<std::uintptr_t>(array_));
  }
  if (this_thread_views.in_kernel || this_thread_context.in_bookkeeping) return;
  std::unique_lock guard(coherence_mutex());
  const std::vector<ref<node>> borrowers = std::exchange(data.borrowers, {});
  guard.unlock();
  for (const ref<node>& each : borrowers) each->wait();
}

}  // namespace hc::detail
