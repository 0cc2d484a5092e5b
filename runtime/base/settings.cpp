#include "base/settings.hpp"

#include "base/affinity.hpp"
#include "base/text.hpp"

#include <hc/exception.hpp>

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace hc::detail {
namespace {

constinit std::atomic<int> default_threads = 0;
constinit std::atomic<bool> has_ranks_on_same_cpus = false;
constinit std::atomic<bool> is_default_checked = false;

struct variable_value {
  const char* name;
  std::string_view value;

  [[noreturn]] void refuse(std::string_view expected) const {
    throw runtime_exception(text(name, "='", value, "': expected ", expected));
  }

  static std::optional<std::uint64_t> parse(std::string_view digits) {
    std::uint64_t number = 0;
    const char* const last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(last - digits.size(), last, number);
    if (error != std::errc() || end != last) return std::nullopt;
    return number;
  }

  std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
    const auto parsed = parse(value);
    if (!parsed || *parsed < least || *parsed > most)
      refuse(text("a whole number from ", least, " to ", most));
    return *parsed;
  }

  bool is_on() const {
    if (value != "0" && value != "1") refuse("0 or 1");
    return value == "1";
  }

  /// The words are in the order of the enumerators.
  template <class Enum>
  Enum one_of(std::string_view first, std::string_view second, std::string_view third) const {
    if (value != first && value != second && value != third) refuse(text(first, ", ", second, " or ", third));
    return static_cast<Enum>(value == first ? 0 : value == second ? 1 : 2);
  }

  std::size_t bytes() const {
    const std::size_t unit = std::string_view("kKmMgG").find(value.back());
    const bool has_unit = unit != std::string_view::npos;
    const std::size_t shift = has_unit ? 10 * (unit / 2 + 1) : 0;
    const auto parsed = parse(value.substr(0, value.size() - (has_unit ? 1 : 0)));
    if (!parsed || *parsed == 0 || *parsed > SIZE_MAX >> shift)
      refuse("a size such as 65536, 512K, 64M or 2G");
    return *parsed << shift;
  }
};

void take_share_of_machine(settings& read) {
  const int cores = available_cores();
  if (read.threads == 0) read.threads = cores;
  read.has_cpu_quota = cores < cores_of_job().count();
  read.shares_cpus_with_ranks = has_ranks_on_same_cpus.load();
}

}  // namespace

settings read_settings(const std::function<const char*(const char*)>& variable) {
  const auto find = [&](const char* name) -> std::optional<variable_value> {
    const char* const value = variable(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return variable_value{name, value};
  };
  settings read;
  read.threads = default_threads.load();
  if (const auto found = find("HC_DEVICE")) read.device = found->value;
  if (const auto found = find("HC_THREADS")) read.threads = static_cast<int>(found->number(1, 4096));
  if (const auto found = find("HC_PLACEMENT"))
    read.placement = found->one_of<worker_placement>("close", "spread", "none");
  if (const auto found = find("HC_NUMA")) read.numa = found->one_of<numa_mode>("blocks", "interleave", "off");
  if (const auto found = find("HC_PROFILE")) read.profile = found->is_on();
  if (const auto found = find("HC_TRACE")) {
    if (found->value == "0" || found->value == "1")
      found->refuse("the path of a file, or nothing for no trace");
    read.trace_path = found->value;
  }
  if (const auto found = find("HC_FAIL_ON_UNOBSERVED")) read.fails_on_unobserved = found->is_on();
  if (const auto found = find("HC_CHECK_SEED")) read.check_seed = found->number(0, UINT64_MAX);
  if (const auto found = find("HC_CHECK_DELAY")) {
    read.check_delay = static_cast<ticks>(found->number(0, 10'000'000)) * microsecond;
  }
  if (const auto found = find("HC_CHECK_MEMORY")) read.check_memory_bytes = found->bytes();
  if (const auto found = find("HC_WAVEFRONT")) {
    if (found->value != "32" && found->value != "64") found->refuse("32 or 64");
    read.wavefront = found->value == "32" ? 32 : 64;
  }
  if (const auto found = find("HC_MPI_GPU_AWARE")) read.mpi_gpu_aware = found->is_on();
  take_share_of_machine(read);
  return read;
}

void set_default_threads(int threads) noexcept { default_threads.store(threads); }

void note_ranks_on_same_cpus() noexcept { has_ranks_on_same_cpus.store(true); }

bool is_trace_wanted() noexcept {
  static const char* const path = std::getenv("HC_TRACE");
  static const bool is_set = path != nullptr && *path != '\0';
  return is_set;
}

bool are_host_subscripts_checked() noexcept {
  static const char* const device = std::getenv("HC_DEVICE");
  static const bool is_named = device != nullptr && std::string_view(device).starts_with("checked");
  return is_named || is_default_checked.load(std::memory_order_relaxed);
}

void check_host_subscripts() noexcept { is_default_checked.store(true, std::memory_order_relaxed); }

const settings& process_settings() {
  // Like all the runtime's globals it is never destroyed, because static hc objects may outlive it.
  static const settings& read =
      *new settings(read_settings([](const char* name) { return std::getenv(name); }));
  return read;
}

}  // namespace hc::detail
