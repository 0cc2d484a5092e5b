#include "memory/lanes.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace hc::detail {
namespace {

struct device_lanes {
  std::array<ref<queue>, 2> prompt;
  std::array<ref<queue>, 8> waiting;
  std::size_t turn = 0;
};

}  // namespace

queue& lane_for(device& owner, bool is_upload, bool can_start) {
  static auto& all = *new std::unordered_map<const device*, device_lanes>;
  device_lanes& lanes = all[&owner];
  ref<queue>* chosen = &lanes.prompt[is_upload ? 1 : 0];
  if (!can_start) {
    const auto is_free = [](const ref<queue>& lane) { return !lane || !lane->commands().last(); };
    chosen = std::ranges::find_if(lanes.waiting, is_free);
    if (chosen == lanes.waiting.end()) chosen = &lanes.waiting[lanes.turn++ % lanes.waiting.size()];
  }
  if (!*chosen)
    *chosen = make_ref<queue>(owner, owner.create_stream(priority_normal), view_options{.timestamps = false});
  return **chosen;
}

}  // namespace hc::detail
