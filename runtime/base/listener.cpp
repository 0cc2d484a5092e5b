#include "base/listener.hpp"

#include "base/thread_context.hpp"

#include <utility>

namespace hc::detail {
namespace {

thread_local listener* postponed = nullptr;
thread_local bool notifying = false;

}  // namespace

void notify(listener* first) noexcept {
  if (first == nullptr) return;
  listener* last = first;
  while (last->next_listener != nullptr) last = last->next_listener;
  last->next_listener = std::exchange(postponed, first);
  if (std::exchange(notifying, true)) return;
  const bookkeeping_scope no_waiting;
  while (postponed != nullptr) std::exchange(postponed, postponed->next_listener)->notified();
  notifying = false;
}

}  // namespace hc::detail
