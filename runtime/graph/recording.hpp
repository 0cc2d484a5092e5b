// The commands of a graph as they were recorded, before their views have addresses.
#pragma once

#include "coherence/view_uses.hpp"
#include "graph/payload.hpp"
#include "multi_device/part_scope.hpp"
#include "queue/queue.hpp"

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace hc::detail {

struct recording;

struct recorded_command {
  profile::activity activity;
  std::string name;
  work task;
  std::vector<int> after = {};  ///< The positions of the earlier commands that it waits for.

  /// Each is on the graph's accelerator or on the host, and has no replica.
  std::vector<view_use> uses = {};

  /// If it `holds_views`, each plan gets a copy whose views point into memory. Otherwise the plans share it.
  std::shared_ptr<payload> body = nullptr;
  bool holds_views = false;
  std::optional<launch_part> part = {};

  std::unique_ptr<command_value> state = nullptr;  ///< Of an algorithm or a host task. It never runs.

  /// @{ A copy or a fill keeps the addresses that it was recorded with, and the address that each of its uses
  /// had then. It reads the use whose mode is `read`, and writes the other.
  std::vector<copy_work> copies = {};
  std::vector<const std::byte*> recorded_addresses = {};
  /// @}

  /// Of the launch of a graph. If it has a stop flag, that is the last of the uses.
  std::shared_ptr<const recording> inner = nullptr;
  bool has_stop_flag = false;

  const profile::call_site* site = nullptr;  ///< Where it was recorded, if the program is traced.
};

/// It does not change once it is complete. A launch does not own it, so the last view of some data never dies
/// on a thread that cannot wait for the write-back.
struct recording {
  recording(queue& runner, std::string title) : home(&runner), name(std::move(title)) {}
  recording(const recording&) = delete;
  recording& operator=(const recording&) = delete;
  ~recording();

  /// Keeps the storage alive, and puts off its write-back.
  void keep(storage& data);

  void write_dot(std::ostream& out) const;

  const ref<queue> home;
  const std::string name;
  std::vector<recorded_command> commands;

  /// What a launch uses as a whole, in the order of `comes_before`.
  std::vector<view_use> uses;

  std::vector<completion_future> inputs;        ///< Work outside the graph that its commands stand behind.
  std::unordered_set<const void*> allocations;  ///< What the program freed while it recorded.
  bool has_host_tasks = false;

 private:
  std::vector<ref<storage>> storages_;
};

}  // namespace hc::detail
