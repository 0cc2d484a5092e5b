"""Reads the node behind a future: a command, a continuation, a join or a promise."""

from __future__ import annotations

from dataclasses import dataclass

from .exceptions import describe_exception
from .memory import layout, member, require, text

# What each kind of node is called, unless it has a name of its own.
NOUNS = {
    "command": "a command",
    "continuation": "a continuation",
    "all": "when_all",
    "any": "when_any",
    "deallocation": "a deferred free",
    "division": "a divided launch",
    "promise": "a promise",
    "manual": "external work",
    "recorded": "a recorded command",
}

# What comes before a command's name, as in the library's messages.
ACTIONS = {"kernel": "launch of ", "host_task": "host task ", "graph": "launch of graph "}


def accelerator_name(device: int) -> str:
    name = text(member(device + layout("device.info_.name"), "string.data"), 64)
    require(name != "" and name.isascii() and name.isprintable())
    return name


def label_at(name: int) -> str:
    """A text, or the file and line of a call."""
    view = name + layout("work_name.text")
    label = text(member(view, "string_view.data"), min(member(view, "string_view.size"), 4096))
    line = member(name, "work_name.line", 4)
    return f"{label.rpartition('/')[2]}:{line}" if line else label


@dataclass(frozen=True)
class Work:
    node: int

    def check_has_future(self) -> None:
        """Raises `Invalid` unless this looks like a node that a future points to."""
        require(member(self.node, "node.counts_") & layout("node::handle_mask") != 0)
        require(member(self.node, "node.state_", 4) <= layout("node::ready"))
        self.accelerator()

    def kind(self) -> str:
        given = member(self.node, "node.kind_", 1)
        kinds = [kind for kind in NOUNS if layout(f"node::kind::{kind}") == given]
        require(kinds != [])
        return kinds[0]

    def accelerator(self) -> str:
        return accelerator_name(member(member(self.node, "node.owner_"), "queue.device_"))

    def is_ready(self) -> bool:
        return member(self.node, "node.state_", 4) == layout("node::ready")

    def is_held_back(self) -> bool:
        if self.kind() != "command" or self.is_ready():
            return False
        return member(self.node, "command.state_", 1) < layout("command_state::entering_stream")

    def has_failed(self) -> bool:
        return self.is_ready() and member(self.node, "node.failure_") != 0

    def has_undelivered_failure(self) -> bool:
        return self.has_failed() and not member(member(self.node, "node.failure_"), "failure.delivered", 1)

    def error(self) -> str:
        """For work that has failed."""
        return describe_exception(member(member(self.node, "node.failure_"), "failure.error"))

    def has_activity(self, activity: str) -> bool:
        """For a command."""
        return member(self.node, "command.activity_", 1) == layout(f"profile_kind::{activity}")

    def description(self) -> str:
        kind = self.kind()
        if kind == "continuation":
            return "continuation " + label_at(self.node + layout("continuation.name_"))
        if kind != "command":
            return NOUNS[kind]
        action = next((words for activity, words in ACTIONS.items() if self.has_activity(activity)), "")
        return f"{action}{label_at(self.node + layout('command.name_'))} on {self.accelerator()}"

    def value(self) -> int:
        """For work that has succeeded: the address of its value, or zero if it has none."""
        kind = self.kind()
        if kind == "continuation":
            return member(self.node, "continuation.value_")
        if kind == "promise":
            return member(self.node, "promise_state.value_")
        if kind == "any":
            return self.node + layout("any_node.winner_")
        if kind != "command" or not (holder := member(self.node, "command.value_")):
            return 0
        name = "host_task" if self.has_activity("host_task") else "routine"
        return member(holder, f"{name}.value_") if member(holder, f"{name}.has_value_", 1) else 0
