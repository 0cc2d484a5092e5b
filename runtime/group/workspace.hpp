// The fibers and the group memory that a thread needs to run groups, and their pool.
#pragma once

#include "group/group_runner.hpp"

#include <cstddef>
#include <mutex>
#include <span>

namespace hc::detail {

/// The most dynamic group memory that a launch on `cpu` may ask for.
inline constexpr std::size_t host_group_memory_bytes = std::size_t{256} << 10;

struct workspace {
  explicit workspace(std::size_t stack_bytes);

  group_runner runner;
  const std::span<std::byte> memory;  ///< Page-aligned, and `host_group_memory_bytes` long.
  workspace* next_idle = nullptr;
};

/// Grows to the number of threads that need a workspace at once, and never frees one.
class workspace_pool {
 public:
  constexpr explicit workspace_pool(std::size_t stack_bytes) noexcept : stack_bytes_(stack_bytes) {}

  /// Borrows at its first use, until it dies.
  class loan {
   public:
    explicit loan(workspace_pool& pool) noexcept : pool_(pool) {}
    loan(const loan&) = delete;
    loan& operator=(const loan&) = delete;
    ~loan() {
      if (held_ != nullptr) pool_.take_back(*held_);
    }

    workspace& get() {
      if (held_ == nullptr) held_ = &pool_.lend();
      return *held_;
    }

   private:
    workspace_pool& pool_;
    workspace* held_ = nullptr;
  };

 private:
  workspace& lend();
  void take_back(workspace& idle) noexcept;

  const std::size_t stack_bytes_;
  std::mutex mutex_;
  workspace* first_idle_ = nullptr;
};

}  // namespace hc::detail
