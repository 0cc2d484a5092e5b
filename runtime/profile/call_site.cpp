#include "profile/call_site.hpp"

#include "profile/thread_buffers.hpp"

#include <link.h>
#include <unwind.h>

#include <map>
#include <mutex>
#include <span>

namespace hc::detail::profile {
namespace {

constexpr std::size_t most_sites = 16384;

struct unwound_stack {
  call_site::calls frames = {};
  std::array<const std::uintptr_t*, std::tuple_size_v<call_site::calls>> slots = {};
  std::size_t depth = 0;

  /// Whether each return address is in the top word of its callee's frame, as it is on x86-64.
  bool has_all_slots = true;
};

__attribute__((no_sanitize("address", "thread"))) _Unwind_Reason_Code add_frame(_Unwind_Context* context,
                                                                                void* argument) {
  unwound_stack& stack = *static_cast<unwound_stack*>(argument);
  if (const std::uintptr_t next = _Unwind_GetIP(context); next != 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::uintptr_t* const slot = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
    // The first is the return from the unwinder, which is gone once the walk has ended.
    if (stack.depth != 0 && *slot != next) stack.has_all_slots = false;
    stack.slots[stack.depth] = slot;
    // A return address may belong to the next line.
    stack.frames[stack.depth++] = next - 1;
  }
  return stack.depth < stack.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

const call_site* site_for(const call_site::calls& frames) {
  struct site_store {
    std::mutex mutex;
    std::map<call_site::calls, call_site> by_frames;
  };
  static site_store& store = *new site_store;
  const std::lock_guard guard(store.mutex);
  if (const auto known = store.by_frames.find(frames); known != store.by_frames.end()) return &known->second;
  if (store.by_frames.size() == most_sites) return nullptr;
  return &store.by_frames.emplace(frames, call_site{frames, store.by_frames.size() + 1}).first->second;
}

}  // namespace

[[gnu::noinline]] const call_site* current_site() {
  stack_memo& memo = thread_buffers::own().stacks;
  const void* const top = __builtin_frame_address(0);
  if (const call_site* const known = memo.find(top)) return known;

  unwound_stack stack;
  // Not glibc's `backtrace`, whose first call takes the loader's lock.
  _Unwind_Backtrace(add_frame, &stack);
  const call_site* const site = site_for(stack.frames);
  if (site != nullptr && stack.has_all_slots && stack.depth > 1)
    memo.add(top, return_slots(stack.slots).subspan(1, stack.depth - 1), *site);
  return site;
}

std::optional<place_in_binary> locate(std::uintptr_t frame) {
  struct search {
    std::uintptr_t frame;
    std::optional<place_in_binary> found;
  } state = {frame, std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info* binary, std::size_t /*size*/, void* argument) {
        search& wanted = *static_cast<search*>(argument);
        const std::uintptr_t address = wanted.frame - binary->dlpi_addr;
        for (const auto& segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_memsz) continue;
          wanted.found = {*binary->dlpi_name != '\0' ? binary->dlpi_name : "/proc/self/exe", address};
          return 1;
        }
        return 0;
      },
      &state);
  return state.found;
}

}  // namespace hc::detail::profile
