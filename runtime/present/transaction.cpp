#include "present/transaction.hpp"

#include "base/interpreter_lock.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"

#include <hc/exception.hpp>

#include <unordered_set>

namespace hc::detail::present {
namespace {

/// Drops the items that are done only when the list is full, and then leaves it half empty. So an append
/// takes constant time on average.
template <class Item, class Predicate>
void append_pruning(std::vector<Item>& list, Item next, const Predicate& is_done) {
  if (list.size() == list.capacity()) {
    std::erase_if(list, is_done);
    list.reserve(2 * list.size());
  }
  list.push_back(std::move(next));
}

/// Also shortens the list, so that the other arenas that share it need not look at those copies again.
bool have_all_arrived(const arena::copy_list& copies) {
  while (!copies->empty() && copies->back()->is_ready() && !copies->back()->failed()) copies->pop_back();
  return copies->empty();
}

bool has_ended(const ref<node>& work) { return work->is_ready(); }

}  // namespace

std::string describe_range(address begin, address end) {
  return text("[", static_cast<void*>(pointer_to(begin)), ", ", static_cast<void*>(pointer_to(end)), ") (",
              end - begin, end - begin == 1 ? " byte)" : " bytes)");
}

transaction::transaction(queue& user, const char* operation, std::span<use> uses)
    : user_(user), operation_(operation), table_(table::of(user.accelerator())), uses_(uses) {
  refuse_inside_kernel(operation);
  refuse_while_recording(operation);
  guard_ = std::unique_lock(table_.mutex);
  number_ = ++table_.transactions;
  while (!find_unclaimed()) {
    {
      const interpreter_release others_run;
      table_.claims_ended.wait(guard_);
      guard_.unlock();
    }
    guard_.lock();
  }
  if (arenas_.empty()) return;
  follow_uploads();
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

void transaction::follow(node& work) {
  if (&work.owner() == &user_ || work.is_ready()) return;
  work.revive_handle();
  access::adopt(*ref(&user_).detach()).create_blocking_marker(access::adopt(work));
}

void transaction::follow_uploads() {
  followed_until_ = ++table_.transactions;
  for (const std::shared_ptr<arena>& home : arenas_) {
    std::erase_if(home->uploads, [](const arena::upload& each) { return each.last_copy->is_ready(); });
    for (const arena::upload& each : home->uploads) follow(*each.last_copy);
  }
}

void transaction::follow_all() {
  follow_uploads();
  for (const std::shared_ptr<arena>& home : arenas_) {
    std::erase_if(home->exits, has_ended);
    for (const ref<node>& marker : home->exits) follow(*marker);
  }
}

void transaction::note_upload(const completion_future& last, std::span<const ref<node>> unconfirmed) {
  if (!last.valid()) return;
  const arena::copy_list copies =
      unconfirmed.empty() ? nullptr
                          : std::make_shared<std::vector<ref<node>>>(unconfirmed.begin(), unconfirmed.end());
  for (const std::shared_ptr<arena>& home : arenas_) {
    // This upload is behind those, so a queue that follows it follows them too.
    std::erase_if(home->uploads, [&](const arena::upload& each) { return each.time < followed_until_; });
    home->uploads.push_back({ref<node>(access::node_of(last)), table_.transactions});
    if (copies) append_pruning(home->unconfirmed_uploads, copies, have_all_arrived);
  }
}

std::vector<ref<node>> transaction::unconfirmed_uploads() const {
  std::unordered_set<const void*> seen;
  std::vector<ref<node>> all;
  for (const std::shared_ptr<arena>& home : arenas_) {
    std::erase_if(home->unconfirmed_uploads, have_all_arrived);
    for (const arena::copy_list& each : home->unconfirmed_uploads) {
      if (seen.insert(each.get()).second) all.insert(all.end(), each->begin(), each->end());
    }
  }
  return all;
}

void transaction::note_exit() {
  completion_future marker;
  for (const std::shared_ptr<arena>& home : arenas_) {
    if (!home->has_several_users || home->live_entries == 0) continue;
    if (!marker.valid()) marker = submit(user_, {}, marker_request());
    if (!home->exits.empty() && &home->exits.back()->owner() == &user_) home->exits.pop_back();
    append_pruning(home->exits, ref<node>(access::node_of(marker)), has_ended);
  }
}

}  // namespace hc::detail::present
