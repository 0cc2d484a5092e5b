// The devices that hold memory and run kernels.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/detail/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hc {
namespace detail {
class device;
}

/// What an accelerator is, and the limits of a launch on it.
struct accelerator_info {
  std::string name;                        ///< "cpu", "checked", "checked:1", "hip:0", ... or "host".
  std::string description;                 ///< The product name, for people.
  bool is_gpu = false;                     ///< Driven through HIP or CUDA.
  bool supports_prefetch = false;          ///< If not, a prefetch only keeps its place in the queue.
  int compute_units = 0;                   ///< Pool threads on `cpu`.
  int wavefront_size = 1;                  ///< Items in a `wavefront`.
  int max_group_size = 0;                  ///< Items in a group.
  int max_group_dim[3] = {};               ///< Items along each dimension of a group.
  std::size_t max_group_memory_bytes = 0;  ///< The limit of `groupMemBytes`.
  std::size_t memory_bytes = 0;            ///< The size of `memory::device`.
};

/// What has been queued since the process began, by copies and on behalf of views. A copy between two devices
/// counts for its destination. `cpu` shares the host's memory, and counts nothing.
struct transfer_counts {
  std::uint64_t bytes_to_device = 0;  ///< From the host or another device.
  std::uint64_t bytes_to_host = 0;    ///< From this accelerator.
  std::uint64_t copies = 0;           ///< In either direction.
  std::uint64_t prefetches = 0;       ///< Those that the accelerator could act on.
};

/// A cheap, copyable handle to a device. Devices live as long as the process.
class HC_API accelerator : public detail::hcc_accelerator {
 public:
  /// The one that `HC_DEVICE` names, else the first GPU, else `cpu`.
  accelerator();

  /// By name. One that is absent throws `runtime_exception`, which lists those present.
  explicit accelerator(std::string_view name);

  /// By HC's wide path: L"cpu" is `host`, L"multicore" is `cpu`, and other paths are the names.
  explicit accelerator(std::wstring_view path);

  /// The GPUs, then `cpu`, `checked`, `checked:1` and `host`.
  HC_DETAIL_SHARES_VECTOR static std::vector<accelerator> get_all();

  /// Lives as long as the process.
  HC_DETAIL_SHARES_STRING const accelerator_info& info() const noexcept;

  /// @{ Those of `info()`. HC's wide path is as the constructor takes it.
  const std::string& name() const noexcept { return info().name; }
  HC_DETAIL_SHARES_STRING std::wstring get_device_path() const;
  HC_DETAIL_SHARES_STRING std::wstring get_description() const;
  /// @}

  /// A snapshot. The difference between two is what the work between them moved.
  transfer_counts transfers() const noexcept;

  /// How much of `info().memory_bytes` is free now, for all processes. What hc's pool caches is not free. On
  /// `cpu` and `host` it is the system's estimate of the memory that is available without swapping.
  std::size_t free_memory_bytes() const;

  /// The queue that launches use when they name none. All threads share it.
  accelerator_view get_default_view() const;

  /// A new queue.
  accelerator_view create_view(const view_options& options = {}) const;

  /// HC's form. Every queue runs in order and submits at once, which all orders and modes allow.
  accelerator_view create_view(execute_order order, queuing_mode mode = queuing_mode_automatic,
                               queue_priority priority = priority_normal) const;

  /// A queue over a `hipStream_t` or `cudaStream_t` of this GPU. The stream stays the caller's, and must
  /// outlive the commands given to it. Other accelerators throw `unsupported_feature`.
  accelerator_view adopt_view(void* native_stream, const view_options& options = {}) const;

  /// Whether they are one device.
  friend bool operator==(const accelerator&, const accelerator&) = default;

 private:
  friend struct detail::access;
  explicit accelerator(detail::device& device) noexcept : device_(&device) {}

  detail::device* device_;
};

}  // namespace hc
