"""Prints futures."""

from __future__ import annotations

import gdb

from .printed import Line, Structure, plain_type, type_name
from .work import Work


def print_future(value: gdb.Value) -> Line:
    name, node = type_name(value), int(value["node_"])
    if not node:
        return Line(f"{name}, empty")
    work = Work(node)
    work.check_has_future()
    if work.kind() == "recorded":
        return Line(f"{name}, recorded in a graph")
    if not work.is_ready():
        return Line(f"{name} of {work.description()}, {'held back' if work.is_held_back() else 'pending'}")
    if work.has_failed():
        return Line(f"{name} of {work.description()}, failed with {work.error()}")

    text = f"{name} of {work.description()}, ready"
    if name == "hc::completion_future" or not (address := work.value()):
        return Line(text)
    result = gdb.Value(address).cast(plain_type(value).template_argument(0).pointer()).dereference()
    return Structure(text, lambda: [("value", result)])
