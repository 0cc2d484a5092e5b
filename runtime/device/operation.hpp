// A command as a back end sees it: what to do, what to wait for, and how to report its end.
#pragma once

#include "base/atomic.hpp"
#include "base/floating_point_mode.hpp"
#include "base/ref.hpp"
#include "base/small_vector.hpp"
#include "device/completion.hpp"
#include "device/data_loss.hpp"
#include "device/work.hpp"

#include <exception>
#include <span>
#include <string>

namespace hc::detail {

class stream;

/// Work that must end before an operation starts. It may be of any back end, or of none.
struct dependency {
  ref<completion> earlier;
  bool carries_data;  ///< It wrote what the operation reads, so its failure is the operation's too.
};

using dependency_list = small_vector<dependency, 3>;

/// It shares the count of its completion, so `ref` can own it.
class operation {
 public:
  operation(const operation&) = delete;
  operation& operator=(const operation&) = delete;

  void retain() noexcept { done_.retain(); }
  void release() noexcept { done_.release(); }

  completion& done() const noexcept { return done_; }
  stream& target() const noexcept { return target_; }

  /// A marker if the operation is skipped.
  const work& task() const noexcept { return task_; }
  work& task() noexcept { return task_; }

  /// The future that the user put it behind, or null. Whatever is unfinished of that is among the
  /// dependencies, but it may itself become ready a moment after them. Valid until `finish`.
  completion* input() const noexcept { return input_; }

  /// Fixed from its submission until `finish`.
  std::span<const dependency> dependencies() const noexcept {
    return {dependencies_.data(), dependencies_.size()};
  }

  /// The input or a dependency that is unfinished; null once there is none. For one thread at a time.
  completion* blocker() noexcept;

  /// When the last of those ended, as far as they were timed.
  ticks unblocked_at() const noexcept;

  /// Whether its stream must measure it.
  bool is_timed() const noexcept { return is_timed_; }

  /// When it was given to its stream, if it is timed.
  ticks submitted_at() const noexcept { return submitted_at_; }

  /// False if nobody can ask for its times any more, so that reading them from a driver would be wasted.
  virtual bool are_times_wanted() const noexcept = 0;

  /// The mode of the thread that submitted it, in which its items compute on a CPU.
  const floating_point_mode& mode() const noexcept { return mode_; }

  /// "launch of saxpy on hip:0", the start of every message about it.
  virtual std::string description() const = 0;

  /// Before it starts: it keeps its place in the stream, does nothing, and fails with the error.
  virtual void cancel(const std::exception_ptr& error) noexcept = 0;

  /// Before it starts, once `input()` has failed: it does nothing.
  virtual void skip() noexcept = 0;

  /// The driver has turned it down, so it will end with that error. This lets its submitter know at once.
  virtual void report_refusal(const std::exception_ptr& error) noexcept = 0;

  /// For a launch in host memory, until it is submitted: whether the kernel reaches the elements of each view
  /// that it may write through that view alone.
  virtual bool has_unaliased_views() const noexcept = 0;

  /// A back end that runs kernels on the host, in memory of its own, calls this just before each one.
  virtual void note_kernel_start() const noexcept = 0;

  /// How `cpu` runs a launch. Other back ends leave it as it is.
  struct cpu_launch_report {
    bool is_filled = false;
    bool has_plugin = false;              ///< The kernel was compiled with hc's plugin.
    atomic<bool> started_fibers = false;  ///< Kept only if the operation is timed.
  };
  cpu_launch_report& cpu_report() noexcept { return cpu_report_; }

  /// Destroys the kernel's captures and makes the completion ready. Call with no lock held.
  virtual void finish(time_span measured, const std::exception_ptr& error) noexcept = 0;

  /// Belongs to the stream from `submit` on.
  struct stream_hook {
    operation* next = nullptr;
    std::uint64_t sequence = 0;  ///< Counts the stream's operations from 1.
    ticks due = 0;               ///< When it may start, in a stream that delays its operations.

    /// The GPU whose driver has it and can order other work behind it; null until then.
    atomic<const device*> issued_to = nullptr;
    void* event = nullptr;                  ///< What that work waits for. Null again once it has completed.
    data_state output = data_state::sound;  ///< The state of what it writes, as known when it was issued.
  } in_stream;

 protected:
  operation(completion& done, stream& target, const work& task, bool is_timed) noexcept
      : is_timed_(is_timed), task_(task), done_(done), target_(target) {}
  ~operation() = default;

  const bool is_timed_;
  cpu_launch_report cpu_report_;
  work task_;
  completion* input_ = nullptr;
  dependency_list dependencies_;
  ticks submitted_at_ = 0;

 private:
  completion& done_;
  stream& target_;
  std::size_t finished_dependencies_ = 0;  ///< A prefix of them.
  const floating_point_mode mode_ = floating_point_mode::of_this_thread();
};

}  // namespace hc::detail
