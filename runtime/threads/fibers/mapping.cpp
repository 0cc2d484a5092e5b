#include "threads/fibers/mapping.hpp"

#include "base/sanitizers.hpp"
#include "base/text.hpp"

#include <hc/exception.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace hc::detail {
namespace {

/// MADV_GUARD_INSTALL of Linux 6.13, which older C libraries do not name.
constexpr int install_guard = 102;

/// Before that, each guard costs two of the 65,530 mappings that a process may have, and half must stay free.
constexpr int most_protected = 16'000;
constinit std::atomic<int> protected_count = 0;

}  // namespace

guarded_mapping::guarded_mapping(std::size_t bytes, const char* purpose) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t usable = (bytes + page - 1) / page * page;
  // Wide, so that a large frame does not step over it. The odd page spreads a group's stacks over the TLB.
  const std::size_t guard = guard_bytes_ = 2 * usable + page;
  void* const start = mmap(nullptr, guard + usable, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (start == MAP_FAILED) throw out_of_memory(text("cannot map ", usable, " bytes for ", purpose));
  madvise(start, guard + usable, MADV_NOHUGEPAGE);
  whole_ = {static_cast<std::byte*>(start), guard + usable};
  // qemu-user accepts any advice, even one that does not exist, and does nothing.
  static const bool heeds_advice = madvise(nullptr, 0, -1) != 0;
  if (heeds_advice && madvise(start, guard, install_guard) == 0) return;
  is_protected_ = ++protected_count <= most_protected && mprotect(start, guard, PROT_NONE) == 0;
  if (!is_protected_) --protected_count;
}

guarded_mapping::~guarded_mapping() {
  // The frames of a suspended fiber have left their marks, which the next user of these pages would inherit.
  if (has_address_sanitizer()) __asan_unpoison_memory_region(usable().data(), usable().size());
  munmap(whole_.data(), whole_.size());
  if (is_protected_) --protected_count;
}

}  // namespace hc::detail
