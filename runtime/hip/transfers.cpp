#include "hip/transfers.hpp"

#include "hip/hip_device.hpp"
#include "hip/status.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

namespace hc::detail::hip {
namespace {

bool is_on_host(residence place) { return place == residence::pageable || place == residence::pinned; }

struct host_step {
  hip_device& device;
  work step;
};

/// Runs on the driver's thread, so it makes no driver call.
void run_host_step(hipStream_t /*stream*/, hipError_t status, void* argument) {
  const std::unique_ptr<host_step> owned(static_cast<host_step*>(argument));
  const auto memory_is_alive = owned->device.delay_fault();
  if (status != hipSuccess || owned->device.fault()) return;
  if (const auto* copy = std::get_if<copy_work>(&owned->step)) {
    std::memcpy(copy->destination, copy->source, copy->bytes);
  } else if (const auto* fill = std::get_if<fill_work>(&owned->step)) {
    fill_on_host(*fill, 0, fill->bytes);
  }
}

}  // namespace

residence residence_of(const void* pointer) {
  hipPointerAttribute_t facts = {};
  const hipError_t status = handled(hipPointerGetAttributes(&facts, pointer));
  // HIP 5 answers with an error for memory that it does not know.
  if (status == hipErrorInvalidValue) return residence::pageable;
  check(status, "hipPointerGetAttributes");
  if (is_managed(facts)) return residence::managed;
  if (memory_type(facts) == hipMemoryTypeDevice) return residence::device;
  return memory_type(facts) == hipMemoryTypeHost ? residence::pinned : residence::pageable;
}

void* staging_pool::take() {
  void* buffer = nullptr;
  {
    const std::lock_guard guard(mutex_);
    if (!idle_.empty()) {
      buffer = idle_.back();
      idle_.pop_back();
      return buffer;
    }
  }
  check(hipHostMalloc(&buffer, buffer_bytes, hipHostMallocPortable | hipHostMallocCoherent), "hipHostMalloc");
  return buffer;
}

void staging_pool::give_back(void* buffer) noexcept {
  const std::lock_guard guard(mutex_);
  idle_.push_back(buffer);
}

transfers::~transfers() {
  if (staging_ != nullptr) device_.staging().give_back(staging_);
}

void transfers::enqueue(const copy_work& copy) {
  const residence from = residence_of(copy.source);
  const residence to = residence_of(copy.destination);
  if (is_on_host(from) && is_on_host(to)) return run_on_host(copy);
  if (from != residence::pageable && to != residence::pageable) return copy_on_device(copy);

  // The stream's order keeps each use of the buffer apart from the next.
  if (staging_ == nullptr) staging_ = device_.staging().take();
  for (std::size_t done = 0; done < copy.bytes; done += staging_pool::buffer_bytes) {
    const std::size_t bytes = std::min(staging_pool::buffer_bytes, copy.bytes - done);
    const copy_work inward = {static_cast<const std::byte*>(copy.source) + done, staging_, bytes};
    const copy_work outward = {staging_, static_cast<std::byte*>(copy.destination) + done, bytes};
    if (from == residence::pageable) {
      run_on_host(inward);
      copy_on_device(outward);
    } else {
      copy_on_device(inward);
      run_on_host(outward);
    }
  }
}

void transfers::enqueue(const fill_work& fill) {
  if (is_on_host(residence_of(fill.destination))) return run_on_host(fill);
  const std::span element(static_cast<const unsigned char*>(fill.element), fill.element_bytes);
  if (std::ranges::all_of(element, [&](unsigned char byte) { return byte == element[0]; })) {
    return check(hipMemsetAsync(fill.destination, element[0], fill.bytes, stream_), "hipMemsetAsync");
  }

  // The library holds no device code, so it uploads one element and doubles it.
  enqueue(copy_work{fill.element, fill.destination, fill.element_bytes});
  for (std::size_t done = fill.element_bytes; done < fill.bytes; done *= 2) {
    copy_on_device({fill.destination, static_cast<std::byte*>(fill.destination) + done,
                    std::min(done, fill.bytes - done)});
  }
}

void transfers::enqueue(const prefetch_work& hint) {
  if (!device_.info().supports_prefetch || residence_of(hint.memory) != residence::managed) return;
  check(hipMemPrefetchAsync(hint.memory, hint.bytes, hint.to_host ? hipCpuDeviceId : device_.ordinal(),
                            stream_),
        "hipMemPrefetchAsync");
}

void transfers::copy_on_device(const copy_work& copy) {
  check(hipMemcpyAsync(copy.destination, copy.source, copy.bytes, hipMemcpyDefault, stream_),
        "hipMemcpyAsync");
}

void transfers::run_on_host(const work& step) {
  auto owned = std::make_unique<host_step>(host_step{device_, step});
  check(hipStreamAddCallback(stream_, run_host_step, owned.get(), 0), "hipStreamAddCallback");
  static_cast<void>(owned.release());
}

}  // namespace hc::detail::hip
