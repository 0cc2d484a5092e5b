// The device interface: all that a back end implements, and all that the runtime asks of one.
#pragma once

#include "base/atomic.hpp"
#include "base/ref.hpp"
#include "device/operation.hpp"

#include <hc/accelerator.hpp>
#include <hc/memory.hpp>
#include <hc/memory_hints.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace hc::detail {

struct gpu_routine_code;
struct kernel_code;

inline constexpr std::size_t allocation_alignment = 256;

/// What the runtime may know of a back end. No code outside a back end asks which one it is.
struct device_capabilities {
  /// The same address for devices whose streams can wait for each other, and that copy directly between their
  /// memories. Between families, the host holds commands back and data passes through host memory.
  const void* family;

  bool works_in_host_memory =
      false;                    ///< Its kernels use the host's copy of a view, so nothing moves for them.
  bool checks_kernels = false;  ///< Views check their subscripts in its kernels.
  bool discards_any_shared_memory = false;  ///< If not, it can discard only the memory of its own family.
  bool is_part_of_another = false;          ///< It is one NUMA node of an accelerator that is listed too.
  bool has_cuda_memory = false;  ///< Other libraries know a GPU's memory as CUDA's if so, and else as ROCm's.
  std::size_t pool_limit = 0;    ///< How many bytes its pool caches, unless the user sets that.
};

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

/// An in-order stream of operations, each of which is also its own event. All functions are thread-safe.
class stream : public counted {
 public:
  /// Appends an operation and takes over one count of it. Makes no driver call, and calls to it are
  /// serialised.
  ///
  /// The operation starts after all earlier ones and its `dependencies()` have ended. The stream calls
  /// `finish` on it exactly once, in order, only when it has no `blocker()`, with nobody waiting if need be,
  /// and never from within `submit` or `issue`. Errors go to `finish`.
  virtual void submit(operation& next) noexcept = 0;

  /// Follows each `submit`, and gives the driver what has been submitted. Does not wait for the device.
  virtual void issue() noexcept {}

  /// The last operation submitted; null only if it has finished.
  virtual ref<operation> last() noexcept = 0;

  /// Lends the calling thread to a submitted operation and those before it, or waits for a while. May return
  /// a blocker of theirs, which the caller waits for before it calls again.
  virtual ref<completion> help(operation& awaited) = 0;

  /// Starts work that the driver is batching. Does not wait.
  virtual void flush() {}

  /// The driver's stream, on which the user may put work of their own; null if there is none.
  virtual void* native_handle() noexcept { return nullptr; }
};

/// One accelerator. It is never destroyed, and all functions are thread-safe.
class device {
 public:
  device(const device_capabilities& able, accelerator_info facts)
      : capabilities_(able), info_(std::move(facts)) {}
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  virtual ~device() = default;

  const device_capabilities& capabilities() const noexcept { return capabilities_; }
  bool is_in_family_of(const device& other) const noexcept {
    return capabilities_.family == other.capabilities_.family;
  }
  const accelerator_info& info() const noexcept { return info_; }

  /// A stream with no order relative to any other.
  virtual ref<stream> create_stream(queue_priority priority) = 0;

  /// Wraps the user's stream, which is not destroyed with the wrapper.
  virtual ref<stream> adopt_stream(void* native_stream);

  /// Called on the user's thread, before the work is submitted, held back or put in a graph, and within the
  /// limits of `info()`. Chooses an unset group, and throws or cancels the work if this device cannot run it.
  virtual void prepare(runnable& next) = 0;

  /// Throws, in the name of `operation`, if it could not run the kernel. Queues nothing.
  virtual kernel_needs needs_of(const std::string& /*operation*/, const kernel_code& /*code*/) {
    return {info_.max_group_size, info_.max_group_memory_bytes};
  }

  /// For groups within those needs. A thread of a CPU runs one at a time.
  virtual residents residents_of(const kernel_code& /*code*/, int /*items*/, std::size_t /*dynamic_bytes*/) {
    return {};
  }

  /// Whether the kernel's items run on fibers, if that is known. `body` may be null. Runs no item.
  virtual std::optional<bool> uses_fibers(const kernel_code& /*code*/, const void* /*body*/,
                                          bool /*is_phase_form*/) {
    return {};
  }

  /// Lets its kernels and copies reach the device memory of `owner` from now on. False if they cannot.
  virtual bool open_memory_of(device& owner) {
    return &owner == this || (capabilities_.works_in_host_memory && owner.capabilities_.works_in_host_memory);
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

  /// The same for memory whose address the program gets.
  virtual void* allocate_for_user(std::size_t bytes, memory kind) { return allocate(bytes, kind); }

  /// Follows `allocate`, before any use, with the part of the memory that will hold data.
  virtual void place(void* /*start*/, std::size_t /*bytes*/) noexcept {}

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

  /// How much of `info().memory_bytes` nobody has allocated.
  virtual std::size_t free_memory_bytes() = 0;

  struct {
    atomic<std::uint64_t> bytes_to_device = 0;
    atomic<std::uint64_t> bytes_to_host = 0;
    atomic<std::uint64_t> copies = 0;
    atomic<std::uint64_t> prefetches = 0;
  } transfers;

  atomic<access_type> default_access = access_type_read_write;

 private:
  const device_capabilities capabilities_;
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

}  // namespace hc::detail
