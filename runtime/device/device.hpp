// The device interface: all that a back end implements, and all that the runtime asks of one.
#pragma once

#include "base/atomic.hpp"
#include "future/failure.hpp"
#include "base/ref.hpp"

#include <hc/accelerator.hpp>
#include <hc/memory.hpp>
#include <hc/memory_hints.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace hc::detail {

class command;
class node;
struct gpu_routine_code;
struct kernel_code;

inline constexpr std::size_t allocation_alignment = 256;

/// Commands of one back end can wait for each other on the device. Across back ends the host holds them back.
/// `outside` is no accelerator: it stands for work that another library carries out.
enum class backend { cpu, checked, hip, outside };

/// What a kernel takes of a device, and what it leaves. An empty member is not known.
struct kernel_needs {
  int most_items = 0;  ///< In a group.
  std::size_t most_dynamic_bytes = 0;
  std::optional<int> registers = {};
  std::optional<std::size_t> static_group_bytes = {};
  std::optional<std::size_t> private_bytes = {};
};

/// What one compute unit holds at a time.
struct residents {
  int groups = 1;
  std::optional<int> most_items = {};  ///< Of any kernel, where the hardware sets that.
};

/// An in-order stream of commands, each of which is also its own event. All functions are thread-safe.
class stream : public counted {
 public:
  /// Appends a command and takes over the reference that it holds on itself. The command starts after all
  /// earlier ones have ended, after `events()`, which are submitted commands of the same back end, and after
  /// `hazards()`, which are commands of any. The stream later calls `finish` on it, exactly once, in
  /// submission order, only when it has no `blocker()`, with nobody waiting if need be, and never from within
  /// this call. Errors go to `finish`. Calls are serialised by the queue, and do not wait for the device.
  virtual void submit(command& next) noexcept = 0;

  /// The last command submitted; null only if it has finished.
  virtual ref<command> last() noexcept = 0;

  /// Lends the calling thread to a submitted command and those before it, or waits for a while. May return
  /// an input that they stand behind, which the caller waits for before it calls again.
  virtual ref<node> help(command& awaited) = 0;

  /// The failure that a command will end with, if it is the last one that the driver has turned down. So its
  /// submitter can know at once that a copy will not arrive. Does not wait.
  virtual failure_ptr refusal_of(const command& /*submitted*/) noexcept { return nullptr; }

  /// Starts work that the driver is batching. Does not wait.
  virtual void flush() {}

  /// The driver's stream, on which the user may put work of their own; null if there is none.
  virtual void* native_handle() const noexcept { return nullptr; }
};

/// One accelerator. It is never destroyed, and all functions are thread-safe.
class device {
 public:
  device(backend kind, accelerator_info facts) : kind_(kind), info_(std::move(facts)) {}
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  virtual ~device() = default;

  backend kind() const noexcept { return kind_; }
  const accelerator_info& info() const noexcept { return info_; }

  /// A stream with no order relative to any other.
  virtual ref<stream> create_stream(queue_priority priority) = 0;

  /// Wraps the user's stream, which is not destroyed with the wrapper.
  virtual ref<stream> adopt_stream(void* native_stream);

  /// Called on the user's thread, before the command is submitted or held back, and within the limits of
  /// `info()`. Chooses an unset group, and throws or dooms the command if this device cannot run it.
  virtual void prepare(command& next) = 0;

  /// Throws, in the name of `operation`, if it could not run the kernel. Queues nothing.
  virtual kernel_needs needs_of(const std::string& /*operation*/, const kernel_code& /*code*/) {
    return {info_.max_group_size, info_.max_group_memory_bytes};
  }

  /// For groups within those needs. A thread of a CPU runs one at a time.
  virtual residents residents_of(const kernel_code& /*code*/, int /*items*/, std::size_t /*dynamic_bytes*/) {
    return {};
  }

  /// Lets its kernels and copies reach the device memory of `owner` from now on. False if they cannot.
  virtual bool open_memory_of(device& owner) {
    return &owner == this || (kind_ == backend::cpu && owner.kind_ == backend::cpu);
  }

  /// False for ordinary host memory that its kernels could not use.
  virtual bool reaches(const void* /*pointer*/) { return true; }

  /// On a GPU: the scratch memory that a routine will take, from a dry run. Queues nothing.
  virtual std::size_t measure_scratch(const char* /*name*/, const gpu_routine_code& /*code*/,
                                      const void* /*body*/) {
    return 0;
  }

  /// Memory aligned to `allocation_alignment` that is usable at once on every stream. Null if there is no
  /// room.
  virtual void* allocate(std::size_t bytes, memory kind) = 0;

  /// Called when no command can use the memory any more, with no lock held: it may wait for the device.
  virtual void free(void* allocation, std::size_t bytes, memory kind) noexcept = 0;

  // Hints take effect at once, in no stream's order. The ranges are inside this device's allocations.
  virtual void advise(const void* /*start*/, std::size_t /*bytes*/, memory /*kind*/, advice /*use*/) {}
  virtual void set_priority(const void* /*start*/, std::size_t /*bytes*/, memory_priority /*priority*/) {}

  /// Where a byte of its shared memory is now: a device, `host`, or null if that is not known.
  virtual device* location_of(const void* /*pointer*/, device& /*host*/) { return nullptr; }

  /// Why its kernels use shared memory across the bus, and what the user can do. Empty if they do not.
  virtual std::string why_shared_memory_stays_on_host() const { return {}; }

  /// Makes the user's host memory reachable. `unpin` is called when no command uses it, and may wait.
  virtual void pin(void* /*start*/, std::size_t /*bytes*/) {}
  virtual void unpin(void* /*start*/) noexcept {}

  struct {
    atomic<std::uint64_t> bytes_to_device = 0;
    atomic<std::uint64_t> bytes_to_host = 0;
    atomic<std::uint64_t> copies = 0;
    atomic<std::uint64_t> prefetches = 0;
  } transfers;

  atomic<access_type> default_access = access_type_read_write;

 private:
  const backend kind_;
  const accelerator_info info_;
};

/// Null stands for the host's memory.
inline void count_copy(device* from, device* to, std::size_t bytes) noexcept {
  device* const counter = to != nullptr ? to : from;
  if (counter == nullptr) return;
  ++counter->transfers.copies;
  if (from != to)
    (to != nullptr ? counter->transfers.bytes_to_device : counter->transfers.bytes_to_host) += bytes;
}

// Each back end defines its own factory.
device& make_cpu_device();
device& make_host_device();
device& make_checked_device(int ordinal);

struct gpu_search {
  std::vector<device*> found;
  std::string why_none;  ///< Or why one is missing. Empty if all were found.
};

/// Never throws for lack of a driver or a GPU.
gpu_search find_gpus();

}  // namespace hc::detail
