// A graph whose commands have the addresses of their data, and are ready to run.
#pragma once

#include "device/graph_plan.hpp"
#include "graph/recording.hpp"

#include <deque>

namespace hc::detail {

class bound_graph;

class bound_step final : public graph_step {
 public:
  /// See `bound_graph`.
  bound_step(const recorded_command& command, queue& runner, std::span<const view_use> reserved,
             const graph_plan& owner);
  ~bound_step();

  std::string description() const override;
  void cancel(const std::exception_ptr& error) noexcept override { refusal_ = error; }
  bool has_unaliased_views() const noexcept override { return has_unaliased_views_; }

  bool needs_host() const noexcept;

  const profile::activity activity;
  const std::string name;
  const profile::call_site* const site;

 private:
  void bind_kernel(const recorded_command& command, const view_uses& located);
  void move_addresses(const recorded_command& command, std::span<const view_use> located);

  queue& runner_;
  std::shared_ptr<payload> body_;
  std::unique_ptr<command_value> state_;
  std::vector<copy_work> copies_;
  std::unique_ptr<bound_graph> inner_;
  bool has_unaliased_views_ = false;
  std::exception_ptr refusal_;
};

/// It holds no view, and does not keep its data from eviction. Each launch checks that the data has not
/// moved.
class bound_graph final : public graph_plan {
 public:
  /// `reserved` has a replica for each use of the graph, and is in the order of `comes_before`. Throws if the
  /// accelerator cannot run a command.
  bound_graph(const recording& graph, queue& runner, std::span<const view_use> reserved,
              std::shared_ptr<std::unique_ptr<graph_cache>> cache);
  bound_graph(const bound_graph&) = delete;
  bound_graph& operator=(const bound_graph&) = delete;
  ~bound_graph() = default;

 private:
  std::deque<bound_step> owned_steps_;
};

}  // namespace hc::detail
