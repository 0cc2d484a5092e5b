// Which bytes of one copy of the data are valid, and which work writes and reads them.
#pragma once

#include "coherence/box_map.hpp"
#include "device/operation.hpp"
#include "future/node.hpp"

#include <vector>

namespace hc::detail {

/// Work with the same key ends in the order in which it was recorded. A message has a key of its own.
inline const void* order_key(const node& user) noexcept {
  return user.source() != nullptr ? static_cast<const void*>(&user.owner()) : &user;
}

struct access_kind {
  bool reads = false;
  bool writes = false;
};

/// The state as it will be once all the work that has been submitted so far has run.
class replica_state {
 public:
  const box_map<bool>& validity() const noexcept { return valid_; }
  const box_map<ref<node>>& writers() const noexcept { return writers_; }

  /// Changes whenever a writer or the validity does.
  std::uint64_t version() const noexcept { return version_; }

  bool may_have_readers() const noexcept { return !readers_.empty(); }

  /// Appends what an access must wait for, and the failed writers of valid bytes that it reads. It leaves out
  /// work whose order key is `own_order`, unless data comes from it. Returns how many boxes have finished
  /// work.
  std::size_t find_dependencies(const region& where, access_kind access, dependency_list& found,
                                const void* own_order = nullptr) const;

  /// The unfinished writers and readers.
  dependency_list users(const region& where) const;

  /// An unfinished writer or reader, if there is one, which is likely to end after the rest. Allocates
  /// nothing.
  node* late_user(const index_space& space) const noexcept;

  void add_reader(const region& where, node& reader);

  /// A null `writer` has finished already. It must stand behind the earlier writers and readers.
  void set_writer(const region& where, node* writer);

  /// Names `cause` as the writer, although it may not stand behind the earlier users.
  void blame(const region& where, node* cause);

  void validate(const region& where);
  void invalidate(const region& where);

  /// Forgets the finished work that no longer matters, so that neighbouring boxes can merge.
  void prune(const region& where);

  /// Notes that an access has wasted steps on finished work. Once those would have paid for pruning the whole
  /// storage, it does that.
  void note_waste(std::size_t steps, const region& whole) {
    if (steps <= tolerated_waste) return;
    waste_ += steps;
    if (waste_ > size_when_pruned_) prune_all(whole);
  }

  /// The same state in another index space. Takes each box from `budget`, and is empty if that runs out.
  std::optional<replica_state> converted(const region& whole, const index_space& to,
                                         std::size_t& budget) const;

 private:
  /// Only the last reader of a box counts among those with one order key.
  struct reader_group {
    ref<node> latest;
    box_map<ref<node>> readers = {};
  };

  /// A halo exchange meets a few finished writers each time, and pruning those would only merge and split
  /// boxes.
  static constexpr std::size_t tolerated_waste = 16;

  void drop_finished_readers() noexcept;
  void prune_all(const region& whole);

  box_map<bool> valid_;
  box_map<ref<node>> writers_;
  std::vector<reader_group> readers_;  ///< Since the writers.
  std::uint64_t version_ = 0;
  std::size_t waste_ = 0;
  std::size_t size_when_pruned_ = 0;  ///< In boxes.
};

/// Keeps one entry for each piece of work, which carries data if any of its entries did. It ignores the first
/// `kept`.
void remove_duplicates(dependency_list& found, std::size_t kept = 0);

void wait_for_each(const dependency_list& earlier);

}  // namespace hc::detail
