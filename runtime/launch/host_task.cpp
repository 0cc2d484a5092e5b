// Turns a host task into a command.
#include "base/thread_context.hpp"
#include "coherence/capture.hpp"
#include "future/access.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/host_task.hpp>

#include <new>

namespace hc::detail {
namespace {

struct host_task_scope : kernel_scope {
  host_task_scope() noexcept { this_thread_context.in_host_task = true; }
  host_task_scope(const host_task_scope&) = delete;
  host_task_scope& operator=(const host_task_scope&) = delete;
  ~host_task_scope() { this_thread_context.in_host_task = false; }
};

/// Calls the function, and keeps its result.
class host_task final : public command_value {
 public:
  explicit host_task(const host_task_code& code)
      : code_(code), value_(code.value.size != 0 ? ::operator new(code.value.size, alignment()) : nullptr) {}
  host_task(const host_task&) = delete;
  host_task& operator=(const host_task&) = delete;

  ~host_task() override {
    if (has_value_ && code_.value.destroy != nullptr) code_.value.destroy(value_);
    ::operator delete(value_, alignment());
  }

  static void call(void* state, void* function) {
    host_task& self = *static_cast<host_task*>(state);
    const host_task_scope inside;
    self.code_.call(function, self.value_);
    self.has_value_ = self.value_ != nullptr;
  }

  const void* get() const noexcept override { return has_value_ ? value_ : nullptr; }
  void command_ended() noexcept override {}

 private:
  std::align_val_t alignment() const noexcept { return std::align_val_t{code_.value.alignment}; }

  const host_task_code& code_;
  void* const value_;
  bool has_value_ = false;
};

}  // namespace

completion_future launch_host_task(const accelerator_view& queue, const host_task_code& code, void* function,
                                   const label& name) {
  auto state = std::make_unique<host_task>(code);
  const command_request request = {.activity = profile::activity::host_task,
                                   .name = access::name_of(name),
                                   .task = host_work{&host_task::call, state.get(), nullptr},
                                   .payload = code.function,
                                   .payload_source = function,
                                   .bind_views = bind_host_task_views};
  queue_of(queue).expect_host_tasks();
  return submit(queue_of(queue), {}, request, nullptr, std::move(state));
}

}  // namespace hc::detail
