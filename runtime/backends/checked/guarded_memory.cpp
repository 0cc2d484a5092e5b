#include "backends/checked/guarded_memory.hpp"

#include "backends/checked/memory_access.hpp"
#include "base/fork.hpp"
#include "base/pages.hpp"
#include "base/sanitizers.hpp"
#include "base/settings.hpp"
#include "base/warning.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>

namespace hc::detail::checked {
namespace {

/// Each takes whole pages, and the search for a place visits all of them.
constexpr std::size_t most_blocks = 1024;
constexpr std::size_t most_range_bytes = std::size_t{1} << 40;
/// The C heap, too, returns larger blocks to the system.
constexpr std::size_t most_kept_bytes = std::size_t{32} << 20;
constexpr int range_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

constinit std::atomic<std::byte*> range_start = nullptr;
constinit std::size_t range_bytes = 0;
constinit struct sigaction previous_handler = {};

/// The mutex guards the variables below it.
constinit std::mutex mutex;
constinit std::map<std::byte*, std::size_t>* blocks = nullptr;
constinit std::size_t used_bytes = 0;  ///< From the start of the range to the end of its last block.
constinit int openings = 0;
constinit bool has_warned = false;

/// A page follows each block, so that a small overrun hits no other.
std::size_t stride_of(std::size_t bytes) noexcept {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page + page;
}

int protection() noexcept { return openings != 0 || has_warned ? PROT_READ | PROT_WRITE : PROT_NONE; }

/// The first address from there on at which a huge page starts.
std::byte* next_huge_page(std::byte* address) noexcept {
  return address + (0 - number_of(address)) % huge_page_bytes;
}

/// Covers whole huge pages, because a boundary within one would split it. Returns false if the system
/// refuses.
bool protect(std::byte* start, std::size_t bytes, int access) noexcept {
  std::byte* const first = start - number_of(start) % huge_page_bytes;
  return mprotect(first, static_cast<std::size_t>(next_huge_page(start + bytes) - first), access) == 0;
}

void apply_protection() noexcept {
  if (used_bytes != 0) protect(range_start, used_bytes, protection());
}

/// Opens only around that block, which costs less than opening all. Returns false if the system refuses.
bool fill_block(std::byte* start, std::size_t bytes, int fill) noexcept {
  if (!protect(start, stride_of(bytes), PROT_READ | PROT_WRITE)) return false;
  std::memset(start, fill, bytes);
  protect(start, stride_of(bytes), protection());
  return true;
}

/// Returns whether the access can be made again. The fault is in the user's code, which holds no lock of
/// hc's.
bool warn_of_host_access(std::byte* address) {
  // A forked child may have inherited the mutex in any state.
  std::unique_lock guard(mutex, std::defer_lock);
  if (!is_forked_child()) guard.lock();
  if (address >= range_start + used_bytes) return false;
  const auto after = blocks->upper_bound(address);
  std::string place = "device memory that was freed";
  if (after != blocks->begin()) {
    const auto [start, bytes] = *std::prev(after);
    if (address < start + stride_of(bytes))
      place = text("offset ", address - start, " of an allocation of ", bytes, " bytes of device memory");
  }
  warn_once(
      "host access to device memory",
      text("on checked, the host touches ", place, ", at ", static_cast<void*>(address),
           ". With a GPU the program would crash here. Copy the data with queue.copy, or allocate it as "
           "shared memory. gdb stops at the line"));
  has_warned = true;
  return protect(range_start, used_bytes, protection());
}

void on_fault(int signal, siginfo_t* fault, void* context) {
  const bool is_from_processor = fault->si_code > 0;
  if (is_from_processor && guarded_memory::contains(fault->si_addr) &&
      warn_of_host_access(static_cast<std::byte*>(fault->si_addr)))
    return;
  if ((previous_handler.sa_flags & SA_SIGINFO) != 0 && (previous_handler.sa_flags & SA_RESETHAND) == 0)
    return previous_handler.sa_sigaction(signal, fault, context);
  // The instruction faults again, now for the earlier handler.
  sigaction(signal, &previous_handler, nullptr);
  if (!is_from_processor) raise(signal);
}

/// It is large enough for both devices, with room for fragments.
bool reserve_range() {
  const std::size_t bytes =
      std::min(process_settings().check_memory_bytes, most_range_bytes) * 4 + most_blocks * stride_of(1);
  // Both ends are rounded up to a huge page.
  const std::size_t mapped_bytes = bytes + 2 * huge_page_bytes;
  void* const start = mmap(nullptr, mapped_bytes, PROT_NONE, range_flags, -1, 0);
  if (start == MAP_FAILED) return false;
  // Changing the protection then takes a step for each 2 MB, and not for each page.
  madvise(start, mapped_bytes, MADV_HUGEPAGE);
  blocks = new std::map<std::byte*, std::size_t>;
  range_bytes = bytes;
  range_start = next_huge_page(static_cast<std::byte*>(start));
  struct sigaction handler = {};
  handler.sa_sigaction = on_fault;
  handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &handler, &previous_handler);
  return true;
}

/// The lowest place with room, or null.
std::byte* find_place(std::size_t stride) noexcept {
  std::byte* place = range_start;
  for (const auto& [start, bytes] : *blocks) {
    if (static_cast<std::size_t>(start - place) >= stride) return place;
    place = start + stride_of(bytes);
  }
  return static_cast<std::size_t>(range_start + range_bytes - place) >= stride ? place : nullptr;
}

}  // namespace

void* guarded_memory::allocate(std::size_t bytes, int fill) {
  // A sanitizer knows the bounds and the lifetime only of blocks from the C heap.
  if (has_address_sanitizer() || has_thread_sanitizer()) return nullptr;
  const std::lock_guard guard(mutex);
  if ((blocks == nullptr && !reserve_range()) || blocks->size() == most_blocks) return nullptr;
  const std::size_t stride = stride_of(bytes);
  std::byte* const place = find_place(stride);
  if (place == nullptr || !fill_block(place, bytes, fill)) return nullptr;
  blocks->emplace(place, bytes);
  used_bytes = std::max(used_bytes, static_cast<std::size_t>(place + stride - range_start));
  return place;
}

bool guarded_memory::free(void* block, int fill) noexcept {
  if (!contains(block)) return false;
  const std::lock_guard guard(mutex);
  const std::size_t bytes = blocks->extract(static_cast<std::byte*>(block)).mapped();
  if (bytes <= most_kept_bytes) {
    fill_block(static_cast<std::byte*>(block), bytes, fill);
  } else {
    madvise(block, stride_of(bytes), MADV_DONTNEED);
  }
  return true;
}

bool guarded_memory::contains(const void* address) noexcept {
  const std::byte* const start = range_start;
  return start != nullptr && number_of(address) - number_of(start) < range_bytes;
}

guarded_memory::opening::opening() noexcept {
  const std::lock_guard guard(mutex);
  if (openings++ == 0) apply_protection();
}

guarded_memory::opening::~opening() {
  const std::lock_guard guard(mutex);
  if (--openings == 0) apply_protection();
}

}  // namespace hc::detail::checked
