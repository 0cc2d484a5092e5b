// Allocation and transfers.
#include "control.hpp"
#include "driver.hpp"

#include <cstdlib>
#include <cstring>
#include <vector>

namespace stand_in {
namespace {

hipError_t allocate(void** block, std::size_t bytes, hipMemoryType type) {
  std::size_t& used = driver().device_bytes_used[current_device];
  if (bytes > device_memory_bytes - (type == hipMemoryTypeDevice ? used : 0)) return hipErrorOutOfMemory;
  if (posix_memalign(block, 256, bytes) != 0) return hipErrorOutOfMemory;
  if (type == hipMemoryTypeDevice) used += bytes;
  driver().allocations[*block] = {bytes, type, current_device};
  return hipSuccess;
}

/// Like the real calls, it waits for every stream of the device.
hipError_t release(api_call& call, void* block, bool is_pinned) {
  const auto found = driver().allocations.find(block);
  call.require(found != driver().allocations.end(), "the memory is not allocated");
  const allocation dropped = found->second;
  call.require((dropped.type == hipMemoryTypeHost) == is_pinned,
               "the wrong function for this kind of memory");
  std::vector<std::shared_ptr<stream>> busy;
  for (const auto& [handle, each] : driver().streams) {
    if (each->device == dropped.device) busy.push_back(each);
  }
  for (const std::shared_ptr<stream>& each : busy) call.wait_for(each);

  driver().allocations.erase(block);
  if (dropped.type == hipMemoryTypeDevice) driver().device_bytes_used[dropped.device] -= dropped.bytes;
  std::free(block);
  return hipSuccess;
}

hipMemoryType type_of(const api_call& call, const void* pointer, std::size_t bytes) {
  const auto after = driver().allocations.upper_bound(pointer);
  if (after == driver().allocations.begin()) return hipMemoryTypeUnregistered;
  const auto& [start, before] = *std::prev(after);
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(start);
  if (offset >= before.bytes) return hipMemoryTypeUnregistered;
  call.require(bytes <= before.bytes - offset, "the range overruns its allocation");
  return before.type;
}

}  // namespace
}  // namespace stand_in

using stand_in::api_call;

hipError_t hipMalloc(void** block, std::size_t bytes) {
  return api_call(__func__).perform([&] { return stand_in::allocate(block, bytes, hipMemoryTypeDevice); });
}

hipError_t hipMallocManaged(void** block, std::size_t bytes, unsigned /*flags*/) {
  return api_call(__func__).perform([&] { return stand_in::allocate(block, bytes, hipMemoryTypeManaged); });
}

hipError_t hipHostMalloc(void** block, std::size_t bytes, unsigned flags) {
  api_call call(__func__);
  call.require((flags & hipHostMallocCoherent) != 0, "the memory would not be coherent");
  return call.perform([&] { return stand_in::allocate(block, bytes, hipMemoryTypeHost); });
}

hipError_t hipFree(void* block) {
  api_call call(__func__);
  return call.perform([&] { return stand_in::release(call, block, false); });
}

hipError_t hipHostFree(void* block) {
  api_call call(__func__);
  return call.perform([&] { return stand_in::release(call, block, true); });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* facts, const void* pointer) {
  api_call call(__func__);
  return call.perform([&] {
    const hipMemoryType type = stand_in::type_of(call, pointer, 1);
    // Device 0 answers as HIP 5 does, and device 1 as HIP 6 and CUDA do.
    if (type == hipMemoryTypeUnregistered && stand_in::current_device == 0) return hipErrorInvalidValue;
    *facts = {.type = type, .isManaged = type == hipMemoryTypeManaged ? 1 : 0};
    return hipSuccess;
  });
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind /*kind*/,
                          hipStream_t stream) {
  api_call call(__func__);
  return call.perform([&] {
    const hipMemoryType source = stand_in::type_of(call, from, bytes);
    const hipMemoryType target = stand_in::type_of(call, to, bytes);
    call.require(source != hipMemoryTypeUnregistered && target != hipMemoryTypeUnregistered,
                 "a copy with pageable memory may block");
    call.require(source != hipMemoryTypeHost || target != hipMemoryTypeHost, "a copy within the host blocks");
    return call.enqueue(stream, {.run = [=] { std::memcpy(to, from, bytes); }});
  });
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t stream) {
  api_call call(__func__);
  return call.perform([&] {
    call.require(stand_in::type_of(call, to, bytes) != hipMemoryTypeUnregistered, "the memory is pageable");
    return call.enqueue(stream, {.run = [=] { std::memset(to, value, bytes); }});
  });
}

hipError_t hipMemPrefetchAsync(const void* memory, std::size_t bytes, int /*device*/, hipStream_t stream) {
  api_call call(__func__);
  return call.perform([&] {
    call.require(bytes != 0, "the range is empty");
    call.require(stand_in::type_of(call, memory, bytes) == hipMemoryTypeManaged, "the memory is not managed");
    call.require(stand_in::facts_of(stand_in::current_device).concurrentManagedAccess != 0,
                 "the device has no concurrent managed access");
    return call.enqueue(stream, {});
  });
}
