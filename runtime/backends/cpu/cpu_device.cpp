// The accelerators `cpu` and `host`, and those of the NUMA nodes.
#include "backends/backends.hpp"
#include "backends/cpu/cpu_stream.hpp"
#include "backends/cpu/groups.hpp"
#include "base/pages.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "device/device.hpp"
#include "device/host_memory.hpp"
#include "device/operation.hpp"
#include "threads/fibers/workspace.hpp"
#include "threads/numa_memory.hpp"
#include "threads/worker_layout.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace hc::detail {
namespace {

constexpr char family = 0;

worker_range all_workers() { return {0, worker_layout::of_process().workers()}; }

device_capabilities capabilities_with(worker_range workers) {
  return {.family = &family,
          .works_in_host_memory = true,
          .is_part_of_another = workers != all_workers(),
          .pool_limit = std::size_t{256} << 20};
}

class cpu_device final : public device {
 public:
  cpu_device(worker_range workers, accelerator_info facts)
      : device(capabilities_with(workers), std::move(facts)), workers_(workers) {}

  ref<stream> create_stream(queue_priority priority) override {
    return make_ref<cpu::cpu_stream>(workers_, priority);
  }

  /// Groups of one item leave the pool free to cut the grid anywhere.
  void prepare(runnable& next) override {
    auto* const launch = std::get_if<launch_work>(&next.task());
    if (launch == nullptr) return;
    const bool needs_wavefronts = cpu::may_ask_for_its_item(*launch);
    if (needs_wavefronts) choose_gpu_group(launch->shape, most_items_of(*launch->code, 1024), launch->part);
    if (launch->shape.group[0] == 0) std::ranges::fill(launch->shape.group, 1);
    if (launch->code->has_unaliased_variant && !needs_wavefronts && next.has_unaliased_views() &&
        launch->code[1].run_on_cpu(launch->body, launch->shape, item_box{}))
      ++launch->code;
    next.cpu_report().is_filled = true;
    next.cpu_report().has_plugin = launch->code->has_plugin_entry;
  }

  std::optional<bool> uses_fibers(const kernel_code& code, const void* body, bool is_phase_form) override {
    return is_phase_form ? false : cpu::uses_fibers(code, body);
  }

  void* allocate(std::size_t bytes, memory /*kind*/) override { return allocate_on_host(bytes); }
  void place(void* start, std::size_t bytes) noexcept override { place_pages(workers_, start, bytes); }
  void free(void* allocation, std::size_t bytes, memory /*kind*/) noexcept override {
    clear_page_policies(allocation, bytes);
    std::free(allocation);
  }

  std::size_t free_memory_bytes() override { return available_memory_bytes(); }

  void advise(const void* start, std::size_t bytes, memory /*kind*/, advice use) override {
    if (use == advice::huge_pages) advise_pages(start, bytes, MADV_HUGEPAGE);
  }

  void set_priority(const void* start, std::size_t bytes, memory_priority priority) override {
    if (priority == memory_priority::low) advise_pages(start, bytes, MADV_COLD);
  }

 private:
  const worker_range workers_;
};

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

device& make_device_on(worker_range workers, std::string name, std::string_view remark) {
  static const std::string& processor = *new std::string(processor_name());
  return *new cpu_device(workers, {.name = std::move(name),
                                   .description = text(processor, remark),
                                   .supports_prefetch = true,
                                   .compute_units = workers.count,
                                   .wavefront_size = process_settings().wavefront,
                                   .max_group_size = 1024,
                                   .max_group_dim = {1024, 1024, 1024},
                                   .max_group_memory_bytes = host_group_memory_bytes,
                                   .memory_bytes = physical_memory_bytes()});
}

}  // namespace

device& make_cpu_device() { return make_device_on(all_workers(), "cpu", ""); }

device& make_cpu_device(int ordinal) {
  const node_workers& own = worker_layout::of_process().nodes()[ordinal];
  return make_device_on(own.workers, text("cpu:", ordinal), text(", NUMA node ", own.node));
}

device& make_host_device() {
  return *new cpu_device(
      all_workers(), {.name = "host", .description = "Host memory", .memory_bytes = physical_memory_bytes()});
}

}  // namespace hc::detail
