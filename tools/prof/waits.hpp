// What each command waited for last.
#pragma once

#include "timeline.hpp"

namespace hc::prof {

enum class wait_reason : std::uint8_t {
  submission,  ///< All that it needed had ended when the host submitted it.
  dependency,
  lane_order,  ///< The work before it in its queue, or on its host thread.
  unrecorded,  ///< A future that is not in the trace, such as that of a promise.
  graph        ///< It is the first command of a graph's launch, and waited as that did.
};
inline constexpr std::array<std::string_view, 5> wait_reason_names = {"submission", "dependency",
                                                                      "lane_order", "unrecorded", "graph"};

struct last_wait {
  wait_reason reason = wait_reason::submission;
  index awaited = none;
};

/// One for each event.
std::vector<last_wait> find_last_waits(const timeline& run);

/// For each event, whether it is a command of a graph.
std::vector<bool> find_graph_steps(const timeline& run);

}  // namespace hc::prof
