#include "launch/routine.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/block_cache.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "coherence/capture.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace hc::detail {
namespace {

std::size_t aligned(std::size_t bytes) noexcept {
  return (bytes + allocation_alignment - 1) / allocation_alignment * allocation_alignment;
}

std::shared_ptr<block> take_block(const char* name, device& owner, std::size_t bytes, memory kind) {
  const block_request request = {owner, bytes, kind, holder::runtime};
  block* const found = find_room(request);
  if (found == nullptr) throw_no_room(text("scratch memory of ", name).c_str(), request);
  return {found, [](block* idle) { free_idle(*idle); }};
}

/// A queue's commands never overlap, so all its pending routines share one block.
std::shared_ptr<block> share_scratch(const char* name, queue& owner, std::size_t bytes,
                                     std::size_t most_waste) {
  std::unique_lock guard(owner.scratch.mutex);
  std::shared_ptr<block> shared = owner.scratch.latest.lock();
  guard.unlock();
  if (shared && shared->bytes >= bytes && shared->bytes - bytes <= most_waste) return shared;
  // Dropped first, or it could not make room for the next.
  shared.reset();
  shared = take_block(name, owner.accelerator(), bytes, memory::device);
  guard.lock();
  owner.scratch.latest = shared;
  return shared;
}

std::size_t result_bytes(const device& target, const routine_code& code) noexcept {
  return target.info().is_gpu && code.gpu != nullptr ? code.gpu->result_bytes : 0;
}

[[noreturn]] void refuse(const char* name, const queue& owner, const char* reason) {
  throw unsupported_feature(text(describe(profile::activity::kernel, {.text = name}, owner), ": ", reason));
}

queue& queue_for(const routine_request& request) {
  if (request.queue != nullptr) return queue_of(*request.queue);
  return request.is_sequential ? default_queue(find_device("cpu")) : default_queue();
}

}  // namespace

staging_plan::staging_plan(device& target, const char* name, std::size_t result_bytes) noexcept
    : target_(&target),
      name_(name),
      shares_host_memory_(target.capabilities().works_in_host_memory),
      bytes_(aligned(result_bytes)) {}

void staging_plan::require_cpu(const char* noun) const {
  if (!shares_host_memory_)
    throw unsupported_feature(text(name_, " on ", target_->info().name, ": ", noun, " work only on \"cpu\""));
}

bool staging_plan::ask_device(const void* pointer) const { return target_->reaches(pointer); }

std::size_t staging_plan::add(std::size_t count, std::size_t element_bytes, bool uploads, bool downloads) {
  const std::size_t bytes = bytes_of("staging", count, element_bytes);
  ranges_.push_back({bytes_, bytes, uploads, downloads});
  bytes_ = bytes_of("staging", bytes_ + aligned(bytes), 1);
  return ranges_.back().offset;
}

routine::routine(queue& owner, const routine_request& request, const routine_code& code, void* body)
    : code_(code),
      name_(request.name),
      is_sequential_(request.is_sequential),
      staging_(owner.accelerator(), request.name, result_bytes(owner.accelerator(), code)) {
  device& target = owner.accelerator();
  code.plan(body, staging_);
  take_memory(owner, body, SIZE_MAX);
  if (!target.capabilities().works_in_host_memory) {
    for (const staging_plan::range& each : staging_.ranges()) {
      if (each.uploads) count_copy(nullptr, &target, each.bytes);
      if (each.downloads) count_copy(&target, nullptr, each.bytes);
    }
  } else if (request.is_worth_threads && !request.is_sequential) {
    team_.threads = target.info().compute_units;
  }
  if (target.capabilities().is_part_of_another) team_.numa_node = &target;
}

routine::routine(const routine& recorded, queue& runner, const void* body)
    : code_(recorded.code_),
      name_(recorded.name_),
      is_sequential_(recorded.is_sequential_),
      staging_(recorded.staging_) {
  team_.threads = recorded.team_.threads;
  team_.numa_node = recorded.team_.numa_node;
  // A graph keeps its block for long, so it must not take that of a large sort which happens to be running.
  take_memory(runner, body, std::size_t{1} << 20);
}

std::unique_ptr<command_value> routine::for_graph(queue& runner, work& task) const {
  auto& steps = std::get<routine_work>(task);
  auto state = std::make_unique<routine>(*this, runner, steps.body);
  steps.state = state.get();
  return state;
}

routine::~routine() {
  drop_value();
  if (value_ != nullptr) free_block(value_, code_.value.size);
}

void* routine::operator new(std::size_t bytes) { return allocate_block(bytes); }
void routine::operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

/// The value comes last, because nothing frees it if the constructor throws.
void routine::take_memory(queue& owner, const void* body, std::size_t most_waste) {
  if (device& target = owner.accelerator(); target.info().is_gpu) {
    const std::size_t scratch_bytes = target.measure_scratch(name_, *code_.gpu, body);
    if (staging_.bytes() != 0) pinned_ = take_block(name_, target, staging_.bytes(), memory::pinned);
    // At least one byte, because null scratch memory marks the dry run.
    on_device_ =
        share_scratch(name_, owner, staging_.bytes() + std::max<std::size_t>(scratch_bytes, 1), most_waste);
  }
  if (code_.value.size != 0) value_ = allocate_block(code_.value.size);
}

/// In a graph, each run replaces the value of the one before.
void routine::drop_value() noexcept {
  if (std::exchange(has_value_, false) && code_.value.destroy != nullptr) code_.value.destroy(value_);
}

void routine::command_ended() noexcept {
  pinned_.reset();
  on_device_.reset();
}

void routine::run_on_pool(const void* body, parallel_loop& loop) {
  team_.loop = &loop;
  run_on_cpu(body);
}

void routine::run_on_cpu(const void* body) {
  const kernel_scope inside;
  drop_value();
  try {
    auto* const staged =
        static_cast<std::byte*>(staging_.ranges().empty() ? nullptr : team_.allocate(staging_.bytes(), 1));
    if (staged != nullptr && poison_) std::memset(staged, *poison_, staging_.bytes());
    code_.run_on_cpu(body, team_, staged, value_);
  } catch (...) {
    team_.finish();
    throw;
  }
  has_value_ = value_ != nullptr;
  team_.finish();
}

void routine::run_with_checks(const void* body, std::uint64_t seed, int poison) {
  poison_ = poison;
  team_.is_checked = true;
  if (!is_sequential_) team_.shuffle_seed = seed;
  run_on_cpu(body);
}

std::byte* routine::pinned() const noexcept {
  return pinned_ ? static_cast<std::byte*>(pinned_->start) : nullptr;
}
std::byte* routine::staged_on_device() const noexcept { return static_cast<std::byte*>(on_device_->start); }

void routine::gather(const void* body) noexcept try { code_.gpu->gather(body, pinned()); } catch (...) {
  host_error_ = std::current_exception();
}

void routine::enqueue(const void* body, gpu_lane& launcher) {
  launcher.staged = staged_on_device();
  launcher.scratch = launcher.staged + staging_.bytes();
  code_.gpu->enqueue(body, launcher, pinned());
}

void routine::scatter(const void* body) noexcept try {
  if (!host_error_) code_.gpu->scatter(body, pinned());
} catch (...) {
  host_error_ = std::current_exception();
}

void routine::conclude(const void* body) {
  if (host_error_) std::rethrow_exception(std::exchange(host_error_, nullptr));
  drop_value();
  code_.gpu->conclude(body, pinned(), value_);
  has_value_ = value_ != nullptr;
}

completion_future launch_routine(const completion_future& after, const routine_request& request,
                                 const routine_code& code, void* body) {
  refuse_inside_kernel(request.name);
  queue& owner = queue_for(request);
  const accelerator_info& facts = owner.accelerator().info();
  if (facts.max_group_size == 0)
    refuse(request.name, owner, "this accelerator holds memory and runs no kernel; use \"cpu\"");
  if (facts.is_gpu && request.is_sequential) refuse(request.name, owner, "hc::seq needs a queue of a CPU");
  if (facts.is_gpu && code.gpu == nullptr) {
    refuse(request.name, owner,
           "the call was compiled for the CPU alone; list its file in hc_kernel_sources");
  }
  const ticks began = profile::bookkeeping_clock::read();
  auto state = std::make_unique<routine>(owner, request, code, body);
  const bool is_named = request.users_name != nullptr;
  const command_request command = {
      .activity = profile::activity::kernel,
      .name = {.text = is_named ? request.users_name : request.name, .is_static = !is_named},
      .task = routine_work{state.get(), nullptr},
      .payload = code.body,
      .payload_source = body,
      .bind_views = code.body.copy != nullptr ? bind_kernel_views : nullptr,
      .began = began};
  return submit(owner, after, command, nullptr, std::move(state));
}

}  // namespace hc::detail
