#include "backends/checked/access_checker.hpp"

#include "backends/checked/group_checks.hpp"
#include "backends/checked/host_address.hpp"
#include "base/settings.hpp"
#include "base/warning.hpp"

#include <hc/detail/abi/launch.hpp>

namespace hc::detail {
namespace checked {
namespace {

constinit thread_local access_checker* current_checker = nullptr;

int items_in_group(const launch_work& launch) noexcept {
  return runs_in_groups(*launch.code) ? launch.shape.group[0] * launch.shape.group[1] * launch.shape.group[2]
                                      : 1;
}

}  // namespace

access_checker::access_checker(const runnable& command, const device& owner)
    : command_(command),
      launch_(std::get<launch_work>(command.task())),
      body_{number_of(launch_.body), launch_.code->body.size},
      items_(items_in_group(launch_)),
      global_memory_(owner),
      group_memory_(items_in_group(launch_), process_settings().wavefront,
                    [this](int item) { return describe_item(item); }) {
  current_checker = this;
}

access_checker::~access_checker() { current_checker = nullptr; }

__attribute__((noinline)) void access_checker::run_item(const void* body, const launch_shape& shape,
                                                        const work_item& item) {
  // The kernel may read these, so they go on the item's own stack.
  struct {
    launch_shape shape;
    work_item item;
  } const own = {shape, item};
  std::jmp_buf exit;
  access_checker& self = *current_checker;
  self.items_[self.item_] = {
      .exit = &exit, .stack_top = number_of(&own + 1), .position = std::to_array(item.global)};
  // NOLINTNEXTLINE(cert-err52-cpp,modernize-avoid-setjmp-longjmp): the class says why.
  if (!self.abandons_items_ && setjmp(exit) == 0) self.launch_.code->run_checked(body, own.shape, own.item);
}

void access_checker::group_begins(std::span<const std::byte> dynamic_memory) {
  group_memory_.add_variable({number_of(dynamic_memory.data()), dynamic_memory.size()}, nullptr);
  group_memory_.group_begins();
}

void access_checker::turn_ends() {
  group_memory_.finish_write();
  if (!problem_) problem_ = group_memory_.race();
  if (const std::optional<item_problem> found = group_memory_.take_reliance_on_lockstep())
    warn("lockstep", found->text);
}

void access_checker::barrier_opens() {
  if (!problem_) problem_ = group_memory_.uninitialised_read();
  group_memory_.order().barrier_opens();
}

inline void access_checker::check(memory_access access) {
  group_memory_.finish_write();
  const item_context& running = items_[item_];
  const std::uintptr_t stack_bottom = number_of(__builtin_frame_address(0));
  const bool is_private = number_of(access.address) - stack_bottom < running.stack_top - stack_bottom ||
                          (barrier_slot_ != nullptr && access.address == barrier_slot_);
  if (!is_private && !body_.holds(access) && access.bytes != 0) {
    if (access.site == nullptr) access.site = running.caller;
    if (!global_memory_.has_allowed(access)) check_shared_access(access);
    if (access.is(access_is_atomic)) {
      if (access.is(access_acquires)) group_memory_.order().acquire(item_);
      if (access.is(access_writes)) group_memory_.order().release(item_);
    }
  }
  // NOLINTNEXTLINE(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
  if (abandons_items_) std::longjmp(*running.exit, 1);
}

void access_checker::check_shared_access(const memory_access& access) {
  if (group_memory_checker::variable* const target = group_memory_.variable_for(access)) {
    if (!target->range.holds(access)) return fail(group_memory_checker::describe_overrun(*target, access));
    if (launch_.code->has_groups) group_memory_.record(*target, access, item_);
  } else if (std::optional<unreachable_access> found = global_memory_.check(access)) {
    found->is_fatal ? fail(std::move(found->text)) : warn("host memory", found->text);
  }
}

void access_checker::note_tile_static(const address_range& range, const char* name) {
  group_memory_.add_variable(range, name);
}

void access_checker::note_opaque_call() {
  group_memory_.finish_write();
  group_memory_.note_unseen_writes();
  group_memory_.order().acquire(item_);
  group_memory_.order().release(item_);
}

void access_checker::warn(const char* kind, const std::string& problem) const {
  warn_once(text(kind, " in kernel ", launch_.code),
            text(command_.description(), ", item ", describe_item(item_), ": ", problem));
}

/// A wild address often comes from an earlier mistake in group memory, which is then the better report.
void access_checker::fail(std::string problem) {
  abandons_items_ = true;
  if (!problem_) problem_ = group_memory_.race();
  if (!problem_) problem_ = group_memory_.uninitialised_read();
  if (!problem_) problem_ = {item_, std::move(problem)};
}

std::string access_checker::describe_item(int item) const {
  return describe_position(launch_, items_[item].position);
}

}  // namespace checked

using checked::current_checker;
using checked::number_of;

void hc_check_access_1(const void* address, const void* base, std::size_t bytes, unsigned flags,
                       const char* site) noexcept {
  if (current_checker != nullptr) current_checker->check({address, base, bytes, flags, site});
}

void hc_note_tile_static_1(const void* start, std::size_t bytes, const char* name) noexcept {
  if (current_checker != nullptr) current_checker->note_tile_static({number_of(start), bytes}, name);
}

void hc_note_heap_block_1(const void* start, std::size_t bytes) noexcept {
  if (start != nullptr) checked::note_block_of_kernel({number_of(start), bytes});
}

void hc_note_call_1(const char* site) noexcept {
  if (current_checker != nullptr) current_checker->note_call(site);
}

void hc_note_opaque_call_1() noexcept {
  if (current_checker != nullptr) current_checker->note_opaque_call();
}

}  // namespace hc::detail
