// The `checked` accelerators: the least forgiving GPU, on the CPU.
#include "backends/backends.hpp"
#include "backends/checked/checked_stream.hpp"
#include "backends/checked/execute.hpp"
#include "backends/checked/group_checks.hpp"
#include "backends/checked/guarded_memory.hpp"
#include "backends/checked/residency.hpp"
#include "base/pages.hpp"
#include "base/sanitizers.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "device/allocation.hpp"
#include "device/device.hpp"
#include "device/host_memory.hpp"
#include "device/operation.hpp"

#include <hc/exception.hpp>

#include <atomic>
#include <cstring>

namespace hc::detail {
namespace {

using checked::guarded_memory;
using checked::poison_byte;
using checked::residency;

constexpr char family = 0;

/// Its pool caches nothing, so that AddressSanitizer sees every allocation with its exact size.
constexpr device_capabilities with_checks = {
    .family = &family, .checks_kernels = true, .discards_any_shared_memory = true, .pool_limit = 0};

class checked_device final : public device {
 public:
  explicit checked_device(accelerator_info facts) : device(with_checks, std::move(facts)) {}

  ref<stream> create_stream(queue_priority /*priority*/) override {
    return make_ref<checked::checked_stream>(*this);
  }

  void prepare(runnable& next) override {
    if (auto* const launch = std::get_if<launch_work>(&next.task())) {
      prepare_launch(next, *launch);
    } else if (const auto* fill = std::get_if<fill_work>(&next.task())) {
      const std::string problem = why_unreachable(fill->destination);
      if (!problem.empty()) throw runtime_exception(text(next.description(), ": the destination ", problem));
    }
  }

  kernel_needs needs_of(const std::string& operation, const kernel_code& code) override {
    if (code.body.size > max_gpu_argument_bytes) refuse_size(operation, code);
    return device::needs_of(operation, code);
  }

  std::optional<bool> uses_fibers(const kernel_code& code, const void* /*body*/,
                                  bool /*is_phase_form*/) override {
    return checked::runs_in_groups(code) || has_thread_sanitizer();
  }

  bool reaches(const void* pointer) override {
    if (!allocation_index::look_up(pointer)) return false;
    const std::string problem = why_unreachable(pointer);
    if (!problem.empty())
      throw runtime_exception(text("an algorithm on ", info().name, ": a range ", problem));
    return true;
  }

  void* allocate(std::size_t bytes, memory kind) override {
    if (kind == memory::device ? !reserve(bytes) : bytes > physical_memory_bytes()) return nullptr;
    void* const block = allocate_on_host(bytes);
    if (block != nullptr && kind == memory::shared) residency::instance().add(block, bytes);
    if (block != nullptr) {
      prefer_huge_pages(block, bytes);
      return std::memset(block, poison_byte, bytes);
    }
    if (kind == memory::device) used_bytes_ -= bytes;
    return nullptr;
  }

  void* allocate_for_user(std::size_t bytes, memory kind) override {
    if (kind == memory::device && reserve(bytes)) {
      if (void* const block = guarded_memory::allocate(bytes, poison_byte)) return block;
      used_bytes_ -= bytes;
    }
    return allocate(bytes, kind);
  }

  void free(void* allocation, std::size_t bytes, memory kind) noexcept override {
    if (kind == memory::shared) residency::instance().remove(allocation);
    if (!guarded_memory::free(allocation, poison_byte)) {
      std::memset(allocation, poison_byte, bytes);
      // Keeps the compiler from dropping stores to memory that is about to be freed.
      asm volatile("" : : "r"(allocation) : "memory");
      std::free(allocation);
    }
    if (kind == memory::device) used_bytes_ -= bytes;
  }

  std::size_t free_memory_bytes() override { return info().memory_bytes - used_bytes_.load(); }

  void advise(const void* start, std::size_t /*bytes*/, memory /*kind*/, advice use) override {
    residency::instance().advise(start, use);
  }

  void set_priority(const void* start, std::size_t /*bytes*/, memory_priority priority) override {
    residency::instance().set_priority(start, priority);
  }

  device* location_of(const void* pointer, device& host) override {
    device* const place = residency::instance().location_of(pointer);
    return place != nullptr ? place : &host;
  }

 private:
  [[noreturn]] static void refuse_size(const std::string& operation, const kernel_code& code) {
    throw unsupported_feature(text(operation, ": arguments or captures of ", code.body.size,
                                   " bytes exceed the limit of ", max_gpu_argument_bytes));
  }

  void prepare_launch(runnable& next, launch_work& launch) const {
    if (launch.code->body.size > max_gpu_argument_bytes) refuse_size(next.description(), *launch.code);
    choose_gpu_group(launch.shape, most_items_of(*launch.code, info().max_group_size), launch.part);
    for (int position = 0; position < launch.code->argument_count; ++position) {
      const std::string problem = why_unreachable(launch.code->pointer_argument(launch.body, position));
      if (problem.empty()) continue;
      return next.cancel(std::make_exception_ptr(
          runtime_exception(text(next.description(), ": argument ", position + 1, " after lp ", problem))));
    }
  }

  /// Empty if a GPU could use the pointer.
  std::string why_unreachable(const void* pointer) const {
    if (pointer == nullptr) return {};
    const auto known = allocation_index::look_up(pointer);
    if (!known)
      return text("(", pointer, ") is out of a GPU's reach: it is not from hc::allocate, or was freed");
    if (known->kind != memory::device || known->owner == this) return {};
    return text("(", pointer, ") is out of this GPU's reach: it is device memory of ",
                known->owner->info().name);
  }

  bool reserve(std::size_t bytes) noexcept {
    std::size_t used = used_bytes_.load();
    do {
      if (bytes > info().memory_bytes - used) return false;
    } while (!used_bytes_.compare_exchange_weak(used, used + bytes));
    return true;
  }

  std::atomic<std::size_t> used_bytes_ = 0;
};

}  // namespace

device& make_checked_device(int ordinal) {
  return *new checked_device({.name = ordinal == 0 ? "checked" : text("checked:", ordinal),
                              .description = "The least forgiving GPU, on the CPU",
                              .supports_prefetch = true,
                              .compute_units = 1,
                              .wavefront_size = process_settings().wavefront,
                              .max_group_size = 1024,
                              .max_group_dim = {1024, 1024, 64},
                              .max_group_memory_bytes = std::size_t{48} << 10,
                              .memory_bytes = process_settings().check_memory_bytes});
}

}  // namespace hc::detail
