// The state of a routine, from the call until its future dies.
#pragma once

#include "queue/command.hpp"
#include "launch/thread_team.hpp"

#include <hc/detail/abi/routine.hpp>

#include <memory>

namespace hc::detail {

class routine final : public command_value {
 public:
  /// Plans the staging, and on a GPU takes all the memory. May wait for room.
  routine(queue& owner, const routine_request& request, const routine_code& code, void* body);
  ~routine() override;

  static void* operator new(std::size_t bytes);
  static void operator delete(void* memory, std::size_t bytes) noexcept;

  const void* get() const noexcept override { return has_value_ ? value_ : nullptr; }
  void command_ended() noexcept override;

  /// On `cpu`, up to that many threads call `take_part`, each with its own seat from 0 on. The leader's call
  /// passes on an exception.
  int threads() const noexcept { return team_.threads; }
  void take_part(const void* body, int seat);
  void run_checked(const void* body, std::uint64_t seed);

  // On a GPU. An exception in a step on the host is kept for `conclude`.

  const staging_plan& staging() const noexcept { return staging_; }
  std::byte* pinned() const noexcept;
  std::byte* staged_on_device() const noexcept;
  void gather(const void* body) noexcept;
  void enqueue(const void* body, gpu_lane& lane);
  void scatter(const void* body) noexcept;
  void conclude(const void* body);

 private:
  using shared_block = std::shared_ptr<block>;

  void take_gpu_memory(queue& owner, const char* name, const void* body);

  const routine_code& code_;
  const bool is_sequential_;
  bool has_value_ = false;
  void* value_ = nullptr;
  thread_team team_;
  staging_plan staging_;
  shared_block pinned_;
  shared_block on_device_;
  std::exception_ptr host_error_;
};

}  // namespace hc::detail
