// Passes data that the driver cannot copy asynchronously through pinned memory.
#pragma once

#include "backends/hip/api.hpp"
#include "backends/hip/step_list.hpp"
#include "device/work.hpp"

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace hc::detail::hip {

/// Pinned blocks that streams borrow. They are never freed, since that would wait for the whole device.
class staging_pool {
 public:
  static constexpr std::size_t block_bytes = std::size_t{4} << 20;

  void* take();
  void give_back(void* block) noexcept;

 private:
  std::mutex mutex_;
  std::vector<void*> idle_;
};

/// Belongs to one stream, and divides its block into two buffers, so that the host works on one while the DMA
/// engine works on the other. Strided data is packed in a buffer. Not thread-safe; the device must be
/// current. Errors are `driver_error`.
class stager {
 public:
  static constexpr std::size_t buffer_count = step_list::event_count;
  static constexpr std::size_t buffer_bytes = staging_pool::block_bytes / buffer_count;

  stager(staging_pool& pool, hipStream_t stream) noexcept : pool_(pool), stream_(stream) {}
  stager(const stager&) = delete;
  stager& operator=(const stager&) = delete;
  ~stager();

  /// Adds the steps of copies from pageable memory.
  void upload(std::span<const copy_work> copies, step_list& steps);

  /// Adds the steps of copies to pageable memory.
  void download(std::span<const copy_work> copies, step_list& steps);

  /// Queues a copy between GPUs that have no peer access. The driver does both halves of it.
  void relay(const copy_work& copy);

 private:
  /// What one buffer holds at a time. Chunk number i uses buffer and event number i % `buffer_count`.
  struct chunk {
    std::vector<copy_work> into_buffer;
    std::vector<copy_work> out_of_buffer;
    std::size_t bytes = 0;
  };

  std::vector<chunk> chunks_of(std::span<const copy_work> copies);

  staging_pool& pool_;
  hipStream_t stream_;
  void* block_ = nullptr;
};

}  // namespace hc::detail::hip
