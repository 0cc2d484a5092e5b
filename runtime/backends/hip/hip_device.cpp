#include "backends/hip/hip_device.hpp"

#include "backends/backends.hpp"
#include "backends/hip/hip_stream.hpp"
#include "backends/hip/kernel_launcher.hpp"
#include "base/exit_state.hpp"
#include "base/text.hpp"
#include "device/data_loss.hpp"
#include "device/operation.hpp"

#include <hc/exception.hpp>

#include <algorithm>
#include <array>

namespace hc::detail {
namespace hip {
namespace {

constexpr char family = 0;

accelerator_info describe_gpu(int ordinal, const hipDeviceProp_t& facts) {
  return {.name = text("hip:", ordinal),
          .description = facts.name,
          .is_gpu = true,
          .supports_prefetch = facts.concurrentManagedAccess != 0,
          .compute_units = facts.multiProcessorCount,
          .wavefront_size = facts.warpSize,
          .max_group_size = facts.maxThreadsPerBlock,
          .max_group_dim = {facts.maxThreadsDim[0], facts.maxThreadsDim[1], facts.maxThreadsDim[2]},
          .max_group_memory_bytes = most_group_memory(facts),
          .memory_bytes = facts.totalGlobalMem};
}

/// Some ROCm versions report more than the hardware takes along y and z.
block_limits block_limits_of(const hipDeviceProp_t& facts) {
  const auto along = [&](int d, std::int64_t most) {
    return facts.maxGridSize[d] > 0 ? std::min<std::int64_t>(facts.maxGridSize[d], most) : most;
  };
  return {along(0, INT32_MAX), along(1, 65535), along(2, 65535)};
}

/// An AMD GPU pulls a managed page over only if it can retry the access that faulted, which AMD calls XNACK.
std::string why_managed_memory_stays_on_host(const hipDeviceProp_t& facts) {
  if (!driver_traits(facts).is_amd || facts.integrated != 0) return {};
  if (facts.concurrentManagedAccess == 0)
    return "The kernel driver has no HMM support. Use device memory or views.";
  const std::string target = target_of(facts);
  if (target.find("xnack+") != std::string::npos) return {};
  return target.find("xnack-") != std::string::npos
             ? "XNACK is off. Set HSA_XNACK=1, prefetch, or use device memory or views."
             : "This GPU has no XNACK. Prefetch, or use device memory or views.";
}

[[noreturn]] void refuse_cpu_code(const std::string& operation) {
  throw unsupported_feature(
      operation + ": the kernel was compiled for the CPU alone; list its file in hc_kernel_sources");
}

}  // namespace

hip_device::hip_device(int ordinal, const hipDeviceProp_t& facts, void (*after_start)())
    : device({.family = &family,
              .has_cuda_memory = !driver_traits(facts).is_amd,
              .pool_limit = facts.totalGlobalMem / 4},
             describe_gpu(ordinal, facts)),
      after_start_(after_start),
      ordinal_(ordinal),
      traits_(facts),
      why_on_host_(why_managed_memory_stays_on_host(facts)),
      most_blocks_(block_limits_of(facts)),
      most_resident_items_(facts.maxThreadsPerMultiProcessor),
      peers_(ordinal) {}

/// Makes driver calls with this device current, and turns their errors into the user's.
template <class Calls>
auto hip_device::on_device(const char* operation, Calls calls) {
  if (fault()) std::rethrow_exception(fault());
  try {
    const device_scope current(ordinal_);
    return calls();
  } catch (const driver_error& error) {
    std::rethrow_exception(error.in(text(operation, " on ", info().name)));
  }
}

/// Called once the driver has set the device up, so that our exit handler runs before the driver's.
void hip_device::activate() {
  const std::lock_guard guard(mutex_);
  if (monitor_) return;
  monitor_ = std::make_unique<monitor>(ordinal_);
  after_start_();
}

ref<stream> hip_device::create_stream(queue_priority priority) {
  return on_device("create_view", [&] {
    int lowest = 0;
    int highest = 0;
    check(hipDeviceGetStreamPriorityRange(&lowest, &highest), "hipDeviceGetStreamPriorityRange");
    activate();
    const int level = priority == priority_high ? highest : priority == priority_low ? lowest : 0;
    hipStream_t created = nullptr;
    check(hipStreamCreateWithPriority(&created, hipStreamNonBlocking, level), "hipStreamCreateWithPriority");
    return make_ref<hip_stream>(*this, created, hip_stream::ownership::owned);
  });
}

ref<stream> hip_device::adopt_stream(void* native_stream) {
  activate();
  return make_ref<hip_stream>(*this, static_cast<hipStream_t>(native_stream),
                              hip_stream::ownership::borrowed);
}

void hip_device::prepare(runnable& next) {
  if (fault()) return;
  try {
    if (auto* const launch = std::get_if<launch_work>(&next.task())) {
      prepare_launch(next, *launch);
    } else if (const auto* fill = std::get_if<fill_work>(&next.task())) {
      const device_scope current(ordinal_);
      const std::string problem = why_unreachable(fill->destination, locate(fill->destination));
      if (!problem.empty()) throw runtime_exception(text(next.description(), ": the destination ", problem));
    }
  } catch (const driver_error& error) {
    next.cancel(error.in(next.description()));
  }
}

/// Empty if its kernels can use the pointer. The device must be current.
std::string hip_device::why_unreachable(const void* pointer, const location& where) {
  if (where.kind == residence::pageable)
    return text("(", pointer, ") is out of a GPU's reach: it is ordinary host memory");
  if (where.kind != residence::device || peers_.open(where.ordinal)) return {};
  return text("(", pointer, ") is out of this GPU's reach: it is device memory of hip:", where.ordinal);
}

hip_device::kernel_record& hip_device::record_of(const void* kernel) {
  // Spares a launch the device's lock. Records are never removed.
  struct recent_record {
    const hip_device* owner;
    const void* kernel;
    kernel_record* record;
  };
  static thread_local std::array<recent_record, 13> recent = {};
  recent_record& slot =
      recent[(reinterpret_cast<std::uintptr_t>(kernel) + static_cast<unsigned>(ordinal_)) % recent.size()];
  if (slot.owner != this || slot.kernel != kernel) slot = {this, kernel, &find_record(kernel)};
  return *slot.record;
}

hip_device::kernel_record& hip_device::find_record(const void* kernel) {
  {
    const std::lock_guard guard(mutex_);
    if (const auto known = kernels_.find(kernel); known != kernels_.end()) return known->second;
  }
  const device_scope current(ordinal_);
  hipFuncAttributes facts = {};
  check(hipFuncGetAttributes(&facts, kernel), "hipFuncGetAttributes");
  const kernel_needs needs = {.most_items = facts.maxThreadsPerBlock,
                              .most_dynamic_bytes = info().max_group_memory_bytes - facts.sharedSizeBytes,
                              .registers = facts.numRegs,
                              .static_group_bytes = facts.sharedSizeBytes,
                              .private_bytes = facts.localSizeBytes};
  const std::lock_guard guard(mutex_);
  return kernels_.try_emplace(kernel, needs).first->second;
}

void hip_device::allow_dynamic_bytes(const void* kernel, kernel_record& record) const {
  if (record.allows_large_group_memory.load()) return;
  const device_scope current(ordinal_);
  check(allow_group_memory(kernel, record.most_dynamic_bytes), "hipFuncSetAttribute");
  record.allows_large_group_memory.store(true);
}

void hip_device::prepare_launch(const runnable& next, launch_work& launch) {
  const void* const kernel = launch.code->gpu_handle();
  if (kernel == nullptr) refuse_cpu_code(next.description());
  kernel_record& limits = record_of(kernel);

  launch_shape& shape = launch.shape;
  choose_gpu_group(shape, most_items_of(*launch.code, limits.most_items), launch.part);
  if (const int items = shape.group[0] * shape.group[1] * shape.group[2]; items > limits.most_items) {
    throw invalid_compute_domain(text(next.description(), ": group of ", items,
                                      " items exceeds this kernel's limit of ", limits.most_items));
  }
  if (shape.group_memory_bytes > limits.most_dynamic_bytes) {
    throw invalid_compute_domain(text(next.description(), ": group memory of ", shape.group_memory_bytes,
                                      " bytes exceeds this kernel's limit of ", limits.most_dynamic_bytes));
  }
  if (shape.group_memory_bytes != 0) allow_dynamic_bytes(kernel, limits);
}

kernel_needs hip_device::needs_of(const std::string& operation, const kernel_code& code) {
  const void* const kernel = code.gpu_handle();
  if (kernel == nullptr) refuse_cpu_code(operation);
  if (fault()) std::rethrow_exception(fault());
  try {
    return record_of(kernel);
  } catch (const driver_error& error) {
    std::rethrow_exception(error.in(operation));
  }
}

residents hip_device::residents_of(const kernel_code& code, int items, std::size_t dynamic_bytes) {
  return on_device("query", [&] {
    const void* const kernel = code.gpu_handle();
    if (dynamic_bytes != 0) {
      // Otherwise CUDA finds no room for a group that a launch could have.
      allow_dynamic_bytes(kernel, record_of(kernel));
    }
    residents found;
    check(hipOccupancyMaxActiveBlocksPerMultiprocessor(&found.groups, kernel, items, dynamic_bytes),
          "hipOccupancyMaxActiveBlocksPerMultiprocessor");
    if (most_resident_items_ > 0) found.most_items = most_resident_items_;
    return found;
  });
}

bool hip_device::open_memory_of(device& owner) {
  if (&owner == this) return true;
  return is_in_family_of(owner) &&
         on_device("peer access", [&] { return peers_.open(static_cast<hip_device&>(owner).ordinal_); });
}

bool hip_device::reaches(const void* pointer) {
  return on_device("an algorithm", [&] {
    const location where = locate(pointer);
    if (where.kind == residence::pageable) return false;
    const std::string problem = why_unreachable(pointer, where);
    if (problem.empty()) return true;
    throw runtime_exception(text("an algorithm on ", info().name, ": a range ", problem));
  });
}

std::size_t hip_device::measure_scratch(const char* name, const gpu_routine_code& code, const void* body) {
  return on_device(name, [&] {
    kernel_launcher dry_run(*this, nullptr);
    std::size_t bytes = 0;
    call_library(ordinal_, [&] { bytes = code.enqueue(body, dry_run, nullptr); });
    return bytes;
  });
}

std::size_t hip_device::free_memory_bytes() {
  return on_device("free_memory_bytes", [] {
    std::size_t unused = 0;
    std::size_t total = 0;
    check(hipMemGetInfo(&unused, &total), "hipMemGetInfo");
    return unused;
  });
}

void* hip_device::allocate(std::size_t bytes, memory kind) {
  // Managed memory is granted lazily: a size that could never be backed would fail at some later touch.
  if (kind == memory::shared && bytes > physical_memory_bytes() + info().memory_bytes) return nullptr;
  return on_device("allocate", [&]() -> void* {
    void* block = nullptr;
    const hipError_t status =
        handled(kind == memory::device ? hipMalloc(&block, bytes)
                : kind == memory::shared
                    ? hipMallocManaged(&block, bytes, hipMemAttachGlobal)
                    : hipHostMalloc(&block, bytes, hipHostMallocPortable | hipHostMallocCoherent));
    if (status == hipErrorOutOfMemory) return nullptr;
    check(status, kind == memory::device   ? "hipMalloc"
                  : kind == memory::shared ? "hipMallocManaged"
                                           : "hipHostMalloc");
    activate();
    return block;
  });
}

void hip_device::free(void* allocation, std::size_t /*bytes*/, memory kind) noexcept {
  unless_exiting([&] {
    try {
      const device_scope current(ordinal_);
      ignore(kind == memory::pinned ? hipHostFree(allocation) : hipFree(allocation));
    } catch (const driver_error& error) {
      report_fault(error);
    }
  });
}

void hip_device::advise(const void* start, std::size_t bytes, memory kind, advice use) {
  if (kind != memory::shared || !info().supports_prefetch || use == advice::huge_pages) return;
  on_device("advise", [&] {
    const auto tell = [&](hipMemoryAdvise hint, int place) {
      check(hipMemAdvise(start, bytes, hint, place), "hipMemAdvise");
    };
    const bool has_preference = use == advice::prefer_device || use == advice::prefer_host;
    tell(use == advice::read_mostly ? hipMemAdviseSetReadMostly : hipMemAdviseUnsetReadMostly, ordinal_);
    tell(has_preference ? hipMemAdviseSetPreferredLocation : hipMemAdviseUnsetPreferredLocation,
         use == advice::prefer_host ? hipCpuDeviceId : ordinal_);
    tell(use == advice::prefer_host ? hipMemAdviseSetAccessedBy : hipMemAdviseUnsetAccessedBy, ordinal_);
  });
}

void hip_device::pin(void* start, std::size_t bytes) {
  on_device("pinning", [&] {
    check(hipHostRegister(start, bytes, hipHostRegisterPortable | hipHostRegisterMapped), "hipHostRegister");
    activate();
  });
}

void hip_device::unpin(void* start) noexcept {
  unless_exiting([&] { ignore(hipHostUnregister(start)); });
}

void hip_device::report_fault(const driver_error& cause) noexcept {
  const std::unique_lock guard(fault_mutex_);
  if (has_faulted_.load(std::memory_order_relaxed)) return;
  fault_ = std::make_exception_ptr(with_data_loss<accelerator_view_removed>(
      text("device fault on ", info().name, ": ", cause.call, " failed with ", explain(cause.status)),
      static_cast<int>(cause.status)));
  has_faulted_.store(true, std::memory_order_release);
}

}  // namespace hip

gpu_search find_gpus(void (*after_start)()) {
  using namespace hip;
  gpu_search search;
  int count = 0;
  const hipError_t status = handled(hipGetDeviceCount(&count));
  if (status != hipSuccess || count == 0)
    search.why_none = "the driver reports " + (status == hipSuccess ? "no GPU" : explain(status));
  for (int ordinal = 0; status == hipSuccess && ordinal < count; ++ordinal) {
    hipDeviceProp_t facts = {};
    if (const hipError_t result = handled(hipGetDeviceProperties(&facts, ordinal)); result != hipSuccess) {
      search.why_none = "the driver reports " + explain(result);
    } else {
      search.found.push_back(new hip_device(ordinal, facts, after_start));
    }
  }
  return search;
}

}  // namespace hc::detail
