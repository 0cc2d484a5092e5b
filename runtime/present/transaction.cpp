#include "present/transaction.hpp"

#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"

#include <hc/exception.hpp>

namespace hc::detail::present {

std::string describe_range(address begin, address end) {
  return text("[", static_cast<void*>(pointer_to(begin)), ", ", static_cast<void*>(pointer_to(end)), ") (",
              end - begin, end - begin == 1 ? " byte)" : " bytes)");
}

transaction::transaction(queue& user, const char* operation, std::span<use> uses)
    : user_(user), operation_(operation), table_(table::of(user.accelerator())), uses_(uses) {
  refuse_inside_kernel(operation);
  guard_ = std::unique_lock(table_.mutex);
  number_ = ++table_.transactions;
  table_.claims_ended.wait(guard_, [this] { return find_unclaimed(); });
  if (arenas_.empty()) return;
  follow(false);
  for (const use& each : uses_) {
    if (each.held != nullptr) each.held->is_claimed = true;
  }
}

transaction::~transaction() {
  for (use& each : uses_) {
    if (each.held != nullptr) std::exchange(each.held, nullptr)->is_claimed = false;
  }
  table_.claims_ended.notify_all();
}

bool transaction::find_unclaimed() {
  for (use& each : uses_) {
    entry* const found = table_.entries.first_after(each.begin);
    each.held = found != nullptr && found->begin() < each.end ? found : nullptr;
    if (each.held == nullptr) continue;
    if (found->is_claimed) return false;
    touch(*found->home);
    if (each.begin < found->begin() || found->end() < each.end) {
      throw runtime_exception(text(
          operation_, " on ", user_.accelerator().info().name, ": ", describe_range(each.begin, each.end),
          " partly overlaps the present range ", describe_range(found->begin(), found->end())));
    }
  }
  return true;
}

void transaction::require_present(const use& wanted) const {
  if (wanted.held != nullptr) return;
  throw runtime_exception(text(operation_, " on ", user_.accelerator().info().name, ": ",
                               describe_range(wanted.begin, wanted.end), " is not present"));
}

void transaction::touch(arena& home) {
  if (std::exchange(home.last_transaction, number_) == number_) return;
  home.has_several_users = home.has_several_users || home.first_user != &user_;
  arenas_.push_back(home.shared_from_this());
}

void transaction::adopt(const std::shared_ptr<arena>& created) {
  created->first_user = &user_;
  touch(*created);
}

void transaction::follow(bool exits_too) {
  for (const std::shared_ptr<arena>& home : arenas_) {
    std::erase_if(home->milestones, [](const arena::milestone& each) { return each.work->is_ready(); });
    for (const auto& [work, is_upload] : home->milestones) {
      if (&work->owner() == &user_ || !(is_upload || exits_too)) continue;
      work->revive_handle();
      access::adopt(*ref(&user_).detach()).create_blocking_marker(access::adopt(*work));
    }
  }
}

void transaction::note(arena& home, const completion_future& work, bool is_upload) const {
  std::erase_if(home.milestones, [&](const arena::milestone& each) {
    return &each.work->owner() == &user_ && each.is_upload == is_upload;
  });
  home.milestones.push_back({ref<node>(access::node_of(work)), is_upload});
}

void transaction::note_upload(const completion_future& last, std::span<const ref<node>> unconfirmed) {
  if (!last.valid()) return;
  for (const std::shared_ptr<arena>& home : arenas_) {
    note(*home, last, true);
    std::vector<ref<node>>& known = home->unconfirmed_uploads;
    if (known.size() + unconfirmed.size() > known.capacity())
      std::erase_if(known, [](const ref<node>& each) { return each->is_ready() && !each->failed(); });
    known.insert(known.end(), unconfirmed.begin(), unconfirmed.end());
  }
}

std::vector<ref<node>> transaction::unconfirmed_uploads() const {
  std::vector<ref<node>> all;
  for (const std::shared_ptr<arena>& home : arenas_)
    all.insert(all.end(), home->unconfirmed_uploads.begin(), home->unconfirmed_uploads.end());
  return all;
}

void transaction::note_exit() {
  completion_future marker;
  for (const std::shared_ptr<arena>& home : arenas_) {
    if (!home->has_several_users || home->live_entries == 0) continue;
    if (!marker.valid()) marker = submit(user_, {}, marker_request());
    note(*home, marker, false);
  }
}

}  // namespace hc::detail::present
