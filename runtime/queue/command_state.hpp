// The states of a command. docs/architecture.md draws them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace hc::detail {

/// Only moves forward. A command that is skipped or cancelled takes the same path, as a marker.
enum class command_state : std::uint8_t {
  created,
  awaiting_input_and_marker,  ///< Held back by its input, and by a blocking marker ahead of it or being one.
  awaiting_input,             ///< Held back by its input alone. Later commands overtake it.
  awaiting_marker,  ///< Held back only until the commands ahead of it have left the queue's backlog.
  entering_stream,  ///< Its views are being bound, and its stream is about to get it.
  in_stream,        ///< Later commands can wait for it as an event.
  finished,
};

enum class command_event : std::uint8_t {
  held_by_input,
  held_by_marker,
  held_by_both,
  released,        ///< Nothing holds a new command back.
  input_resolved,  ///< What is unfinished of its input is in streams that its own stream can wait for.
  left_backlog,
  accepted,  ///< By its stream.
  ended,
};

struct command_transition {
  command_state from;
  command_event by;
  command_state to;
};

inline constexpr auto command_transitions = [] {
  using enum command_state;
  using enum command_event;
  return std::to_array<command_transition>({
      {created, released, entering_stream},
      {entering_stream, accepted, in_stream},
      {in_stream, ended, finished},
      {created, held_by_input, awaiting_input},
      {created, held_by_marker, awaiting_marker},
      {created, held_by_both, awaiting_input_and_marker},
      {awaiting_input_and_marker, input_resolved, awaiting_marker},
      {awaiting_input_and_marker, left_backlog, awaiting_input},
      {awaiting_input, input_resolved, entering_stream},
      {awaiting_marker, left_backlog, entering_stream},
      // Another thread may run the command before the call that submitted it has returned.
      {entering_stream, ended, finished},
      {finished, accepted, finished},
  });
}();

/// Empty if the event cannot happen in that state. The three steps of a plain launch are found first.
constexpr std::optional<command_state> state_after(command_state state, command_event event) noexcept {
  for (const command_transition& each : command_transitions) {
    if (each.from == state && each.by == event) return each.to;
  }
  return std::nullopt;
}

constexpr bool is_released(command_state state) noexcept { return state >= command_state::in_stream; }

}  // namespace hc::detail
