#include "graph/graph_launch.hpp"

#include "profile/profiler.hpp"

namespace hc::detail {

/// The first step stands behind what the launch does, so that a critical path can lead through the steps.
void graph_launch::step_ended(const graph_step& step, time_span times, bool has_failed) noexcept {
  const auto& own = static_cast<const bound_step&>(step);
  if (own.activity == profile::activity::marker || !profile::is_on()) return;
  const queue& runner = command_->home();
  const command::position_list sources =
      std::exchange(has_reported_step_, true) ? command::position_list() : command_->finished_sources();
  profile::add({.kind = own.activity,
                .title = {.text = own.name, .is_static = false},
                .accelerator = runner.accelerator().info().name,
                .place = {runner.track(), times.begin, times.end},
                .submitted = command_->submitted_at() != 0 ? command_->submitted_at() : times.begin,
                .bytes = bytes_moved(own.task()),
                .outcome = has_failed ? profile::outcome::failed : profile::outcome::done,
                .sources = {sources.data(), sources.size()},
                .on_cpu = has_failed ? std::nullopt : cpu_launch_of(own),
                .site = own.site});
}

}  // namespace hc::detail
