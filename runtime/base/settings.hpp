// The HC_* environment variables.
#pragma once

#include "base/os.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace hc::detail {

enum class worker_placement { close, spread, none };
enum class numa_mode { blocks, interleave, off };

struct settings {
  std::string device;
  int threads = 0;
  std::optional<worker_placement> placement;  ///< Empty pins the workers only if hc has the cores to itself.
  numa_mode numa = numa_mode::blocks;
  bool has_cpu_quota = false;  ///< A cgroup's, which is less than the job's CPUs.
  bool shares_cpus_with_ranks = false;
  bool profile = false;
  std::string trace_path;
  bool fails_on_unobserved = false;
  std::uint64_t check_seed = 1;
  ticks check_delay = 1000 * microsecond;
  std::size_t check_memory_bytes = std::size_t{4} << 30;
  int wavefront = 64;
  std::optional<bool> mpi_gpu_aware;  ///< Empty leaves it to MPI.
};

/// `variable` returns null for one that is unset; empty counts as unset. Nonsense throws, naming it.
settings read_settings(const std::function<const char*(const char*)>& variable);

/// What an unset `HC_THREADS` means in a process that shares its cores. Too late after `process_settings`.
void set_default_threads(int threads) noexcept;

/// Says that other MPI ranks may run on this process's CPUs. Too late after `process_settings`.
void note_ranks_on_same_cpus() noexcept;

/// Whether `HC_TRACE` is set. Unlike `process_settings`, it neither throws nor fixes the other settings.
bool is_trace_wanted() noexcept;

/// Whether `HC_DEVICE` names `checked`, or `check_host_subscripts` was called. It fixes no setting either.
bool are_host_subscripts_checked() noexcept;
void check_host_subscripts() noexcept;

/// Read once, at first use.
const settings& process_settings();

}  // namespace hc::detail
