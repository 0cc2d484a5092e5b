#include "core/listener.hpp"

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
  if (!notifying) notify_postponed();
}

void notify_postponed() noexcept {
  const bool nested = std::exchange(notifying, true);
  while (postponed != nullptr) std::exchange(postponed, postponed->next_listener)->notified();
  notifying = nested;
}

}  // namespace hc::detail
