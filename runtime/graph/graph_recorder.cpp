#include "graph/graph_recorder.hpp"

#include "base/text.hpp"
#include "coherence/capture.hpp"
#include "graph/graph_uses.hpp"

#include <hc/exception.hpp>

#include <cstring>

namespace hc::detail {
namespace {

constinit std::atomic<std::uint64_t> last_recording = 0;

std::string recorded_action(const recorded_command& command) {
  return action_of(command.activity, {.text = command.name});
}

/// It does not refer to its graph, whose views must not live for as long as a forgotten future does.
class recorded_future final : public recorded_node {
 public:
  recorded_future(work_owner& owner, std::uint64_t in_recording, int at, const recorded_command& command)
      : recorded_node(owner),
        recording_number(in_recording),
        position(at),
        activity_(command.activity),
        name_(command.name) {}

  [[noreturn]] void refuse(const char* call) const override {
    throw runtime_exception(
        text(call, " needs the end of the ", action_of(activity_, {.text = name_}),
             ", which is only recorded in a graph: use the future of the graph's launch()"));
  }

  const std::uint64_t recording_number;
  const int position;

 private:
  const profile::activity activity_;
  const std::string name_;
};

/// A graph's views keep their strides, and each launch chooses their replicas.
void take_uses(recorded_command& command, const data_use* given) {
  const auto* const views = dynamic_cast<const view_uses*>(given);
  if (views == nullptr) return;
  for (view_use each : views->uses()) {
    if (each.copy != nullptr) command.recorded_addresses.push_back(each.copy->address_of(each.bytes.offset));
    each.copy = nullptr;
    each.element_bytes = 0;
    command.uses.push_back(std::move(each));
  }
}

}  // namespace

graph_recorder::graph_recorder(queue& home, std::string name)
    : number_(++last_recording), graph_(std::make_shared<recording>(home, std::move(name))) {}

std::shared_ptr<const recording> graph_recorder::record(queue& home, std::string name,
                                                        function_to_record commands) {
  graph_recorder self(home, std::move(name));
  {
    const recording_scope inside(&self);
    commands.call(commands.function);
  }
  if (self.has_dangling_reference_) {
    throw runtime_exception(text(
        "recording of the graph ", self.graph_->name,
        ": a kernel captures an array by reference, and the array has died: capture an array_view of it"));
  }
  settle_uses(*self.graph_);
  return self.graph_;
}

void graph_recorder::take_payload(recorded_command& command, const command_request& request) const {
  const erased_type& type = request.payload;
  void* const source = request.payload_source;
  if (type.size == 0) return;
  command.body = std::make_shared<payload>(type, [&](void* memory) {
    if (std::holds_alternative<host_work>(request.task)) {
      take_uses(command, bind_host_task_views(type, source, memory, accelerator()).get());
    } else if (request.bind_views != nullptr) {
      take_uses(command, find_kernel_views(type, source, memory, accelerator()).get());
      command.holds_views = type.copy != nullptr;
    } else if (type.move != nullptr) {
      type.move(source, memory);
    } else {
      std::memcpy(memory, source, type.size);
    }
  });
  if (!command.holds_views) return;
  // Finding the views has turned those of the first copy into pointers. So the graph keeps a second, plain
  // copy, in which a divided view still has all its rows.
  command.part = part_scope::current;
  const part_scope undivided(std::nullopt);
  command.body = std::make_shared<payload>(type, [&](void* memory) { type.copy(source, memory); });
}

/// A marker runs nothing, so its queue may be any.
void graph_recorder::require_own_accelerator(const recorded_command& command, const queue* owner) const {
  const device* runner = owner != nullptr && command.activity != profile::activity::marker
                             ? &owner->accelerator()
                             : &accelerator();
  for (const view_use& each : command.uses) {
    if (each.place != nullptr && each.place != &accelerator()) runner = each.place;
  }
  if (runner == &accelerator()) return;
  throw runtime_exception(text(recorded_action(command), " on ", runner->info().name, ": the graph ",
                               graph_->name, " is being recorded, and it holds only commands of ",
                               accelerator().info().name));
}

/// Such a view usually dies before the function returns. Outside a graph it then waits, and writes back.
void graph_recorder::require_older_sources(const recorded_command& command) const {
  for (const view_use& each : command.uses) {
    for (const graph_recorder* open = this; open != nullptr; open = open->outer_) {
      if (each.data->made_in_recording != open->number_) continue;
      throw runtime_exception(
          text(recorded_action(command), ": it uses a view of host memory that was made while the graph ",
               open->graph_->name,
               " was being recorded, and whose write-back cannot be recorded: make the view before"));
    }
  }
}

completion_future graph_recorder::add(queue* owner, const completion_future& after,
                                      const command_request& request, std::unique_ptr<data_use> uses,
                                      std::unique_ptr<command_value> result) {
  const std::span<const copy_work> copies = copies_of(request.task);
  recorded_command command = {.activity = request.activity,
                              .name = request.name.str(),
                              .task = request.task,
                              .state = std::move(result),
                              .copies = {copies.begin(), copies.end()}};
  if (command.state) command.state->command_ended();
  take_uses(command, uses.get());
  take_payload(command, request);

  return append(owner, {&after, 1}, std::move(command));
}

completion_future graph_recorder::add_graph(const std::shared_ptr<const recording>& inner,
                                            const graph_options& options,
                                            const std::optional<view_use>& flag) {
  recorded_command command = {.activity = profile::activity::graph,
                              .name = inner->name,
                              .task = graph_work{nullptr, options.times},
                              .uses = inner->uses,
                              .inner = inner,
                              .has_stop_flag = flag.has_value()};
  if (flag) command.uses.push_back(*flag);
  std::vector<completion_future> inputs = inner->inputs;
  inputs.push_back(options.after);

  return append(inner->home.get(), inputs, std::move(command));
}

completion_future graph_recorder::join(std::span<const completion_future> inputs) {
  return append(nullptr, inputs,
                {.activity = profile::activity::marker, .name = "when_all", .task = marker_work{}});
}

completion_future graph_recorder::append(queue* owner, std::span<const completion_future> inputs,
                                         recorded_command command) {
  require_own_accelerator(command, owner);
  require_older_sources(command);
  if (profile::is_tracing()) command.site = profile::current_site();
  std::vector<int> recorded_inputs;
  for (const completion_future& each : inputs) {
    const auto* const recorded = static_cast<const recorded_future*>(recorded_node::in(each));
    if (recorded == nullptr) continue;
    if (recorded->recording_number != number_) recorded->refuse("a command of another graph");
    recorded_inputs.push_back(recorded->position);
  }
  std::ranges::copy_if(inputs, std::back_inserter(graph_->inputs), is_unfinished_or_failed);

  const auto position = static_cast<int>(graph_->commands.size());
  const auto future = ref<node>::adopt(new recorded_future(*graph_->home, number_, position, command));
  completion_future handle = access::adopt(*future);
  // Host tasks run one at a time, and one may block until an earlier one has run.
  if (command.activity == profile::activity::host_task || (command.inner && command.inner->has_host_tasks)) {
    if (std::exchange(graph_->has_host_tasks, true)) recorded_inputs.push_back(last_host_task_);
    last_host_task_ = position;
  }
  for (const view_use& each : command.uses) {
    if (!dependencies_.knows(*each.data)) graph_->keep(*each.data);
    if (each.is_array_reference) referenced_arrays_.insert(each.data);
    // The host's next access must come to the runtime, which refuses it if it needs this command.
    const std::lock_guard guard(each.data->lock);
    each.data->end_epoch();
  }
  recorded_command& added = graph_->commands.emplace_back(std::move(command));
  added.after = dependencies_.add(owner, added.uses, std::move(recorded_inputs));
  return handle;
}

/// Its marker waits for nothing, and nothing waits for it, as with any other use of a pointer.
void graph_recorder::note_pointer(const view_use& use) {
  if (use.bytes.is_empty() || (use.place != nullptr && use.place != &accelerator())) return;
  graph_->keep(*use.data);
  graph_->commands.push_back(
      {.activity = profile::activity::marker, .name = "pointer", .task = marker_work{}, .uses = {use}});
  dependencies_.add(nullptr, {}, {});
}

void graph_recorder::note_end_of_array(const storage& data) noexcept {
  has_dangling_reference_ = has_dangling_reference_ || referenced_arrays_.contains(&data);
  if (outer_ != nullptr) outer_->note_end_of_array(data);
}

void graph_recorder::free_later(const void* allocation) {
  if (!graph_->allocations.insert(allocation).second)
    throw runtime_exception(text("deallocate of ", allocation, ": it was freed already"));
}

void graph_recorder::refuse_need_of(const char* call, int position, const char* advice) const {
  throw runtime_exception(text(call, " needs the end of the ", recorded_action(graph_->commands[position]),
                               ", which is only recorded in the graph ", graph_->name, ": ", advice));
}

void graph_recorder::refuse_wait(const queue& awaited, const char* call) const {
  if (const int last = dependencies_.last_command_on(awaited); last >= 0)
    refuse_need_of(call, last, "wait after the graph's launch()");
  if (outer_ != nullptr) outer_->refuse_wait(awaited, call);
}

void graph_recorder::refuse_access(storage& data, const footprint& part, bool writes,
                                   const char* call) const {
  if (const std::vector<int> conflicts = dependencies_.conflicts_of(data, part, writes); !conflicts.empty()) {
    const bool is_only_read = dependencies_.conflicts_of(data, part, false).empty();
    refuse_need_of(text(call, " of a view").c_str(), std::ranges::max(conflicts),
                   is_only_read ? "read it through a view of const, or write it in a host_task"
                                : "use the view in a host_task, or after the graph's launch()");
  }
  if (outer_ != nullptr) outer_->refuse_access(data, part, writes, call);
}

bool graph_recorder::uses(const storage& data) const noexcept {
  return dependencies_.knows(data) || (outer_ != nullptr && outer_->uses(data));
}

}  // namespace hc::detail
