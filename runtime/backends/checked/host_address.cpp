#include "backends/checked/host_address.hpp"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

namespace hc::detail::checked {
namespace {

struct segment_search {
  const void* address;
  std::optional<address_range> constant_or_thread_local = {};
  bool is_in_a_binary = false;
};

segment_search search_binaries(const void* address) {
  segment_search result = {address};
  dl_iterate_phdr(
      [](dl_phdr_info* binary, std::size_t /*size*/, void* state) {
        auto& search = *static_cast<segment_search*>(state);
        for (const auto& segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
          const address_range range = {segment.p_type == PT_TLS ? number_of(binary->dlpi_tls_data)
                                                                : binary->dlpi_addr + segment.p_vaddr,
                                       segment.p_memsz};
          if (range.start == 0 || number_of(search.address) - range.start >= range.bytes) continue;
          search.is_in_a_binary = true;
          if (segment.p_type == PT_TLS || segment.p_type == PT_GNU_RELRO ||
              (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0))
            search.constant_or_thread_local = range;
        }
        return static_cast<int>(search.is_in_a_binary);
      },
      &result);
  return result;
}

bool is_on_main_stack(const void* address) noexcept {
  // Linux puts the program's name at the top of that stack.
  const std::uintptr_t top = getauxval(AT_EXECFN);
  rlimit limit = {};
  getrlimit(RLIMIT_STACK, &limit);
  return top - number_of(address) < std::min<rlim_t>(limit.rlim_cur, rlim_t{1} << 30);
}

/// A block stays listed until another takes its place. So a kernel's use of one that was freed goes unseen.
struct kernel_blocks {
  std::mutex mutex;
  std::map<std::uintptr_t, std::size_t> bytes_by_start;

  static kernel_blocks& instance() {
    static auto& blocks = *new kernel_blocks;
    return blocks;
  }
};

}  // namespace

std::optional<address_range> find_memory_of_kernels(const void* address) {
  kernel_blocks& blocks = kernel_blocks::instance();
  std::unique_lock guard(blocks.mutex);
  const auto after = blocks.bytes_by_start.upper_bound(number_of(address));
  if (after != blocks.bytes_by_start.begin()) {
    const auto [start, bytes] = *std::prev(after);
    if (number_of(address) - start < bytes) return address_range{start, bytes};
  }
  guard.unlock();
  return search_binaries(address).constant_or_thread_local;
}

void note_block_of_kernel(const address_range& block) {
  kernel_blocks& blocks = kernel_blocks::instance();
  const std::lock_guard guard(blocks.mutex);
  auto& all = blocks.bytes_by_start;
  all.erase(all.lower_bound(block.start), all.lower_bound(block.start + block.bytes));
  all.emplace(block.start, block.bytes);
}

bool is_mapped(const void* address) noexcept {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char is_resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return mincore(reinterpret_cast<void*>(number_of(address) / page * page), 1, &is_resident) == 0;
}

std::string describe_host_memory(const void* address) {
  if (search_binaries(address).is_in_a_binary) return "a global variable";
  if (is_on_main_stack(address)) return "a variable on the main thread's stack";
  return "the host's heap, another thread's stack, or an allocation that was freed";
}

}  // namespace hc::detail::checked
