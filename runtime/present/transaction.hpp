// One call on the present table.
#pragma once

#include "present/table.hpp"

#include <span>
#include <string>

namespace hc::detail::present {

/// A range that a call names.
struct use {
  void* on_device() const noexcept { return pointer_to(held->to_device(begin)); }

  address begin;
  address end;
  entry* held = nullptr;  ///< What holds all of it, within a transaction.
  std::uint16_t alignment = 1;
  direction way = direction::none;
  bool is_counted = true;  ///< If not, it is only one end of a pointer, and may be absent.
};

/// "[0x10, 0x30) (32 bytes)"
std::string describe_range(address begin, address end);

/// Locks the table, and claims the entries that the call names. It keeps those claims while it unlocks the
/// table to wait or allocate, so a call that waits for its queue holds up only calls on the same data.
class transaction {
 public:
  /// Waits until no other transaction claims the entries, finds them, and orders the queue after other
  /// queues' uploads of them. Throws if a range is partly present.
  transaction(queue& user, const char* operation, std::span<use> uses);
  transaction(const transaction&) = delete;
  transaction& operator=(const transaction&) = delete;
  ~transaction();

  queue& user() const noexcept { return user_; }
  table& contents() const noexcept { return table_; }
  const char* operation() const noexcept { return operation_; }

  /// False on `cpu`.
  bool has_own_memory() const noexcept { return !user_.accelerator().capabilities().works_in_host_memory; }

  void require_present(const use& wanted) const;

  /// For an arena that has just been made.
  void adopt(const std::shared_ptr<arena>& created);

  void note_upload(const completion_future& last, std::span<const ref<node>> unconfirmed);

  /// The copies to its arenas that may yet fail, or have.
  std::vector<ref<node>> unconfirmed_uploads() const;

  /// Records that the queue has left data that stays present, and that another queue may copy back.
  void note_exit();

  /// Orders the queue after other queues' uploads and exits.
  void follow_all();

  template <class Step>
  void unlocked(const Step& step) {
    struct relock {
      std::unique_lock<std::mutex>& guard;
      ~relock() { guard.lock(); }
    };
    guard_.unlock();
    const relock afterwards{guard_};
    step();
  }

 private:
  bool find_unclaimed();
  void touch(arena& home);
  void follow(node& work);
  void follow_uploads();

  queue& user_;
  const char* operation_;
  table& table_;
  std::span<use> uses_;
  std::vector<std::shared_ptr<arena>> arenas_;  ///< Ahead of the lock, so that they are freed outside it.
  std::unique_lock<std::mutex> guard_;
  std::uint64_t number_ = 0;
  std::uint64_t followed_until_ = 0;  ///< The queue is behind every upload of an earlier time.
};

}  // namespace hc::detail::present
