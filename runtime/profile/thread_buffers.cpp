#include "profile/thread_buffers.hpp"

#include "base/thread_end.hpp"

#include <utility>

namespace hc::detail::profile {
namespace {

constinit atomic<thread_buffers*> newest = nullptr;

}  // namespace

thread_buffers* thread_buffers::first() noexcept { return newest.load(); }

thread_buffers& thread_buffers::claim() {
  thread_buffers* found = first();
  while (found != nullptr && (found->is_claimed_.load() || found->is_claimed_.exchange(true)))
    found = found->next;
  if (found == nullptr) {
    found = new thread_buffers;
    found->next = first();
    while (!newest.compare_exchange_weak(found->next, found)) continue;
  }

  call_at_thread_end<give_up>();
  own_ = found;
  return *found;
}

void thread_buffers::give_up() noexcept {
  own_->stacks = {};
  std::exchange(own_, nullptr)->is_claimed_.store(false);
}

}  // namespace hc::detail::profile
