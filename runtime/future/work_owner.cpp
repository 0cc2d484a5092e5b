#include "future/work_owner.hpp"

#include <algorithm>
#include <mutex>

namespace hc::detail {
namespace {

/// A submission pushes its owner on this stack with no lock. The next scan moves it to the list.
constinit atomic<work_owner*> arrivals = nullptr;

constinit std::mutex list_mutex;
constinit work_owner* first_listed = nullptr;
constinit std::uint64_t scans = 0;

}  // namespace

work_owner::~work_owner() {
  if (activity_.load() == unlisted) return;
  const std::lock_guard guard(list_mutex);
  busy_owners::link_arrivals();
  busy_owners::unlink(*this);
}

void work_owner::mark_busy() noexcept {
  const std::lock_guard guard(listing_lock_);
  if (activity_.load() == unlisted) {
    busy_owners::count_.fetch_add(1);
    work_owner* top = arrivals.load();
    do {
      next_listed_ = top;
    } while (!arrivals.compare_exchange_weak(top, this));
  }
  activity_.store(busy);
}

busy_owners::busy_owners() {
  const std::lock_guard guard(list_mutex);
  link_arrivals();
  found_.reserve(count_.load());
  number_ = work_owner::first_scan + scans++;
  for (work_owner* each = first_listed; each != nullptr; each = each->next_listed_) {
    each->activity_.store(number_);
    if (each->retain_if_alive()) found_.push_back(ref<work_owner>::adopt(each));
  }
}

bool busy_owners::has_news() const noexcept {
  const std::lock_guard guard(list_mutex);
  const auto has_new_work = [&](const ref<work_owner>& each) {
    return each->activity_.load() == work_owner::busy;
  };
  // A later scan would have hidden the other two signs.
  return number_ != work_owner::first_scan + scans - 1 || arrivals.load() != nullptr ||
         std::ranges::any_of(found_, has_new_work);
}

void busy_owners::note_idle(work_owner& idle) const noexcept {
  const std::lock_guard list_guard(list_mutex);
  const std::lock_guard owner_guard(idle.listing_lock_);
  if (idle.activity_.load() != number_) return;
  idle.activity_.store(work_owner::unlisted);
  unlink(idle);
}

void busy_owners::link_arrivals() noexcept {
  for (work_owner* rest = arrivals.exchange(nullptr); rest != nullptr;) {
    work_owner& arrived = *std::exchange(rest, rest->next_listed_);
    arrived.previous_listed_ = nullptr;
    arrived.next_listed_ = std::exchange(first_listed, &arrived);
    if (arrived.next_listed_ != nullptr) arrived.next_listed_->previous_listed_ = &arrived;
  }
}

void busy_owners::unlink(work_owner& listed) noexcept {
  work_owner* const previous = listed.previous_listed_;
  (previous != nullptr ? previous->next_listed_ : first_listed) = listed.next_listed_;
  if (listed.next_listed_ != nullptr) listed.next_listed_->previous_listed_ = previous;
  count_.fetch_sub(1);
}

}  // namespace hc::detail
