// Copies, fills and prefetches on a GPU stream, none of which blocks the caller.
#pragma once

#include "backends/hip/api.hpp"
#include "device/work.hpp"

#include <cstddef>
#include <mutex>
#include <vector>

namespace hc::detail::hip {

class hip_device;

enum class residence { pageable, pinned, managed, device };

struct location {
  residence kind;
  int ordinal = 0;  ///< The owner of device memory.
};

/// Asks the driver, so memory that the user got from it counts too.
location locate(const void* pointer);

/// Pinned buffers that streams borrow. They are never freed, since that would wait for the whole device.
class staging_pool {
 public:
  static constexpr std::size_t buffer_bytes = std::size_t{4} << 20;

  void* take();
  void give_back(void* buffer) noexcept;

 private:
  std::mutex mutex_;
  std::vector<void*> idle_;
};

/// The driver's asynchronous copies block on pageable memory and within host memory. So the host's part is a
/// stream callback, and pageable data passes through a pinned buffer. Not thread-safe; the device must be
/// current. Errors are `driver_error`.
class transfers {
 public:
  transfers(hip_device& owner, hipStream_t stream) noexcept : device_(owner), stream_(stream) {}
  transfers(const transfers&) = delete;
  transfers& operator=(const transfers&) = delete;
  ~transfers();

  void enqueue(const copy_work& copy);
  void enqueue(const fill_work& fill);
  void enqueue(const discard_work& unwanted);

  /// False if the driver would block. The caller then gives the hint to the device's `prefetcher` when the
  /// stream has come this far.
  [[nodiscard]] bool try_enqueue(const prefetch_work& hint);

 private:
  bool is_host_memory(residence place) const noexcept;
  void stage(const copy_work& copy, residence from, residence to);
  void stage_part(const copy_work& part, residence from, residence to);
  void fill_by_doubling(const fill_work& fill);
  void copy_on_device(const copy_work& copy);
  void copy_between_gpus(const copy_work& copy, int from, int to);
  void run_on_host(const work& step);

  hip_device& device_;
  hipStream_t stream_;
  void* staging_ = nullptr;
};

}  // namespace hc::detail::hip
