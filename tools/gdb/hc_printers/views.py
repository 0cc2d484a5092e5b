"""Prints arrays and views."""

from __future__ import annotations

import re

import gdb

from .elements import Dimension, Elements, whereabouts
from .printed import Array, Line, in_parentheses, integers, plain_type, template_of, type_name
from .storage import Storage

# `view_link::bare_and_checked`. A larger word is the address of a record.
LAST_UNTRACKED = 1

# The members that lead from each type to an `hc::array_view`.
VIEW_MEMBERS: dict[str, list[str]] = {
    "hc::array_view": [],
    "hc::array": ["view_"],
    "Concurrency::array_view": ["native_"],
    "Concurrency::array": ["native_", "view_"],
}


def dimensions_of(view: gdb.Value, element_bytes: int) -> list[Dimension]:
    """Follows `offset_in` of <hc/layout.hpp>."""
    sizes = integers(view["extent"]["values_"])
    strides = [stride * element_bytes for stride in integers(view["strides_"]["values"])]
    if tiled := re.search(r"hc::layout::tiled<(\d+), (\d+)> ?>$", type_name(view)):
        rows, columns = map(int, tiled.groups())
        return [
            Dimension(sizes[0], strides[0], rows, columns * element_bytes),
            Dimension(sizes[1], rows * columns * element_bytes, columns, element_bytes),
        ]
    return [Dimension(size, stride) for size, stride in zip(sizes, strides)]


def elements_of(owner: gdb.Value) -> Elements:
    view = owner
    for name in VIEW_MEMBERS[template_of(owner)]:
        view = view[name]
    element = plain_type(view).template_argument(0).unqualified()
    dimensions = dimensions_of(view, element.sizeof)
    link = view["link_"]
    record = int(link["record"])
    if record <= LAST_UNTRACKED:
        return Elements(element, dimensions, int(link["data"]), None)
    return Elements(element, dimensions, int(link["offset"]), Storage(record))


def print_elements(value: gdb.Value) -> Line:
    elements = elements_of(value)
    where = whereabouts([elements])
    text = f"{type_name(value)} of extent {in_parentheses(each.size for each in elements.dimensions)}, {where.text}"
    return Array(text, elements.children) if where.is_worth_listing else Line(text)
