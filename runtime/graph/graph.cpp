// The object behind an hc::graph, and its launches.
#include "base/text.hpp"
#include "graph/graph_launch.hpp"
#include "graph/graph_recorder.hpp"
#include "graph/graph_uses.hpp"
#include "profile/profiler.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>
#include <hc/graph.hpp>

#include <algorithm>
#include <mutex>

namespace hc {
namespace detail {
namespace {

/// All that a plan depends on, for one use of its graph.
struct binding {
  explicit binding(const view_use& use) noexcept
      : address(use.copy->address_of(use.bytes.offset)), is_exposed(use.data->is_exposed.load()) {}

  const std::byte* address;
  bool is_exposed;

  bool operator==(const binding&) const = default;
};

/// A recording, and a plan for where its data was last.
struct graph_version {
  /// `reserved` holds the graph's uses. If the launch has a stop flag, it also holds the use `flag`.
  graph_version(std::shared_ptr<const recording> commands, std::span<const view_use> reserved,
                const view_use* flag, std::shared_ptr<std::unique_ptr<graph_cache>> cache)
      : graph(std::move(commands)),
        plan(std::make_shared<bound_graph>(*graph, *graph->home, reserved, std::move(cache))) {
    for (const view_use& each : reserved) {
      if (&each != flag) bindings.emplace_back(each);
    }
  }

  bool fits(std::span<const view_use> reserved, const view_use* flag) const noexcept {
    auto expected = bindings.begin();
    return std::ranges::all_of(
        reserved, [&](const view_use& each) { return &each == flag || binding(each) == *expected++; });
  }

  std::shared_ptr<const recording> graph;
  std::shared_ptr<bound_graph> plan;
  std::vector<binding> bindings;
};

template <class... Parts>
[[noreturn]] void refuse_launch(const recording& graph, const Parts&... parts) {
  throw runtime_exception(
      text(describe(profile::activity::graph, {.text = graph.name}, *graph.home), ": ", parts...));
}

/// A flag that only host tasks write stays on the host.
std::optional<view_use> use_of_flag(const recording& graph, const graph_options& options) {
  if (!options.until) return std::nullopt;
  if (const std::size_t size = options.until->extent.size(); size != 1)
    refuse_launch(graph, "the flag `until` has ", size, " elements, and must have 1");
  const view_link& link = view_access::link_of(*options.until);
  storage& data = storage::of(link, "launch of a graph with a flag");
  const bool is_on_host = std::ranges::any_of(graph.uses, [&](const view_use& each) {
    return each.data == &data && each.place == nullptr && each.mode == use_mode::read_write;
  });
  return view_use(data, is_on_host ? nullptr : place_for(graph.home->accelerator()), use_mode::read, 0,
                  byte_range{link.offset, link.offset + sizeof(int)});
}

/// Sets `own_flag` to the launch's copy of the flag's use, or to null.
std::unique_ptr<graph_launch> reserve_data(const recording& graph, const std::optional<view_use>& flag,
                                           const view_use*& own_flag) {
  auto launch = std::make_unique<graph_launch>(graph.uses);
  own_flag = flag ? &launch->insert(
                        std::ranges::upper_bound(graph.uses, *flag, comes_before) - graph.uses.begin(), *flag)
                  : nullptr;
  launch->reserve();
  return launch;
}

completion_future input_of_launch(const recording& graph, const completion_future& after) {
  std::vector<completion_future> inputs;
  std::ranges::copy_if(graph.inputs, std::back_inserter(inputs), is_unfinished_or_failed);
  if (inputs.empty()) return after;
  inputs.push_back(after);
  return join_all(std::move(inputs));
}

}  // namespace

class graph_state final : public counted {
 public:
  std::shared_ptr<const graph_version> current() const {
    const std::lock_guard guard(lock_);
    return version_;
  }

  /// Binds the commands at once, so that their errors come from the call that recorded them.
  void record(queue& home, std::string name, function_to_record commands) {
    const std::shared_ptr<const recording> graph = graph_recorder::record(home, std::move(name), commands);
    view_uses data(graph->uses);
    data.reserve();
    auto recorded = std::make_shared<const graph_version>(graph, data.uses(), nullptr, cache_);
    const std::lock_guard guard(lock_);
    version_.swap(recorded);
  }

  completion_future launch(const graph_options& options) {
    std::shared_ptr<const graph_version> version = current();
    const recording& graph = *version->graph;
    if (options.times < 0) refuse_launch(graph, "a count of ", options.times, " times is negative");
    const std::optional<view_use> flag = use_of_flag(graph, options);
    if (options.times == 0) return submit(*graph.home, options.after, marker_request());
    if (graph_recorder* const outer = graph_recorder::current())
      return outer->add_graph(version->graph, options, flag);

    const ticks began = profile::bookkeeping_clock::read();
    const view_use* own_flag = nullptr;
    std::unique_ptr<graph_launch> launch = reserve_data(graph, flag, own_flag);
    if (!version->fits(launch->uses(), own_flag)) version = bind_again(version, launch->uses(), own_flag);
    launch->plan = version->plan;
    if (graph.has_host_tasks) {
      launch->host_tasks.emplace();
      graph.home->expect_host_tasks();
    }
    const graph_work task = {
        .plan = launch->plan.get(),
        .rounds = options.times,
        .stop = own_flag != nullptr ? reinterpret_cast<const int*>(binding(*own_flag).address) : nullptr,
        .observer = profile::is_on() ? launch.get() : nullptr};
    return submit(*graph.home, input_of_launch(graph, options.after),
                  {.activity = profile::activity::graph,
                   .name = {.text = graph.name, .is_static = false},
                   .task = task,
                   .began = began},
                  std::move(launch));
  }

 private:
  /// For data that has moved. Another thread may have updated the graph meanwhile, and that update stands.
  std::shared_ptr<const graph_version> bind_again(const std::shared_ptr<const graph_version>& stale,
                                                  std::span<const view_use> reserved, const view_use* flag) {
    auto fresh = std::make_shared<const graph_version>(stale->graph, reserved, flag, cache_);
    const std::lock_guard guard(lock_);
    if (version_ == stale) version_ = fresh;
    return fresh;
  }

  const std::shared_ptr<std::unique_ptr<graph_cache>> cache_ =
      std::make_shared<std::unique_ptr<graph_cache>>();
  mutable spin_lock lock_;
  std::shared_ptr<const graph_version> version_;
};

namespace {

graph_state& live(graph_state* state, const char* operation) {
  refuse_inside_kernel(operation);
  if (state == nullptr)
    throw runtime_exception(text(operation, " of an empty hc::graph: get one from hc::record"));
  return *state;
}

}  // namespace

void retain(graph_state* held) noexcept { held->retain(); }
void release(graph_state* held) noexcept {
  if (!is_locked_out()) held->release();
}

graph record_graph(const accelerator_view& queue, function_to_record commands, const label& name) {
  refuse_inside_kernel("recording a graph");
  graph recorded;
  recorded.state_ = new graph_state;
  recorded.state_->record(queue_of(queue), access::name_of(name).str(), commands);
  return recorded;
}

}  // namespace detail

completion_future graph::launch(const graph_options& options) const {
  return detail::live(state_, "launch").launch(options);
}

void graph::record_again(detail::function_to_record commands) const {
  // The function may assign to this very handle.
  const detail::ref<detail::graph_state> self(&detail::live(state_, "update"));
  const auto version = self->current();
  self->record(*version->graph->home, version->graph->name, commands);
}

void graph::write_dot(std::ostream& out) const {
  detail::live(state_, "write_dot").current()->graph->write_dot(out);
}

}  // namespace hc
