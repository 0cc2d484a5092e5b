#include "graph/bound_graph.hpp"

#include "coherence/capture.hpp"
#include "device/routine_steps.hpp"
#include "graph/graph_uses.hpp"

namespace hc::detail {
namespace {

std::byte* address_of(const view_use& use) noexcept { return use.copy->address_of(use.bytes.offset); }

}  // namespace

bound_step::bound_step(const recorded_command& command, queue& runner, std::span<const view_use> reserved,
                       const graph_plan& owner)
    : graph_step(command.task),
      activity(command.activity),
      name(command.name),
      site(command.site),
      runner_(runner),
      body_(command.body) {
  after = command.after;
  std::vector<view_use> located = command.uses;
  for (view_use& each : located) each.copy = &replica_for(each, reserved);

  if (activity == profile::activity::kernel && body_) bind_kernel(command, view_uses(located));
  if (body_) set_payload(task_, body_->get());
  if (command.state) state_ = command.state->for_graph(runner, task_);
  if (!command.copies.empty() || std::holds_alternative<fill_work>(task_)) move_addresses(command, located);
  if (auto* const launch = std::get_if<graph_work>(&task_)) {
    inner_ = std::make_unique<bound_graph>(*command.inner, runner, reserved, owner.shared_cache);
    launch->plan = inner_.get();
    if (command.has_stop_flag) launch->stop = reinterpret_cast<const int*>(address_of(located.back()));
  }
  runner.accelerator().prepare(*this);
  if (refusal_) std::rethrow_exception(refusal_);
}

bound_step::~bound_step() = default;

void bound_step::bind_kernel(const recorded_command& command, const view_uses& located) {
  const erased_type& type = command.body->type();
  device& target = runner_.accelerator();
  if (command.holds_views) {
    const part_scope narrowed(command.part);
    body_ = std::make_shared<payload>(
        type, [&](void* memory) { point_kernel_views(type, command.body->get(), memory, target, located); });
  }
  has_unaliased_views_ = place_for(target) == nullptr && !located.uses().empty() &&
                         located.are_unaliased({static_cast<const std::byte*>(body_->get()), type.size});
}

void bound_step::move_addresses(const recorded_command& command, std::span<const view_use> located) {
  const auto move = [&]<class Pointee>(Pointee*& address, bool is_source) {
    for (std::size_t i = 0; i < located.size(); ++i) {
      if ((located[i].mode == use_mode::read) == is_source)
        address =
            address_of(located[i]) + (static_cast<const std::byte*>(address) - command.recorded_addresses[i]);
    }
  };
  if (auto* const fill = std::get_if<fill_work>(&task_)) return move(fill->destination, false);
  copies_ = command.copies;
  for (copy_work& each : copies_) {
    move(each.source, true);
    move(each.destination, false);
  }
  task_ = work_for(copies_);
}

std::string bound_step::description() const { return describe(activity, {.text = name}, runner_); }

bool bound_step::needs_host() const noexcept {
  if (const auto* launch = std::get_if<graph_work>(&task_)) return detail::needs_host(*launch);
  if (const auto* steps = std::get_if<routine_work>(&task_)) return steps->state->uses_host_memory();
  return std::holds_alternative<host_work>(task_);
}

bound_graph::bound_graph(const recording& graph, queue& runner, std::span<const view_use> reserved,
                         std::shared_ptr<std::unique_ptr<graph_cache>> cache) {
  shared_cache = std::move(cache);
  for (const recorded_command& each : graph.commands) {
    bound_step& step = owned_steps_.emplace_back(each, runner, reserved, *this);
    steps.push_back(&step);
    needs_host = needs_host || step.needs_host();
  }
}

}  // namespace hc::detail
