"""Reads the runtime's objects, with the offsets that runtime/debugger/layout_table.cpp exports."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Iterator

import gdb

WORD = 8
ENTRY_NAME_BYTES = 56

# No container of a valid object is longer, so a longer one is garbage or has a cycle.
MOST_ITEMS = 1 << 20


class Invalid(Exception):
    """The memory does not hold the object that it should."""


class UnknownLayout(Exception):
    """The library does not say where it keeps something."""


def require(holds: bool) -> None:
    if not holds:
        raise Invalid


def read(address: int, size: int) -> bytes:
    require(0 < address < (1 << 63) - size)
    try:
        return bytes(gdb.selected_inferior().read_memory(address, size))
    except gdb.MemoryError as error:
        raise Invalid from error


def number(address: int, size: int = WORD) -> int:
    return int.from_bytes(read(address, size), sys.byteorder)


def text(address: int, most: int = 1000) -> str:
    """A string that ends with a zero, or after that many bytes."""
    characters = itertools.takewhile(bool, (number(address + at, 1) for at in range(most)))
    return bytes(characters).decode(errors="replace")


@functools.lru_cache(maxsize=None)
def layouts_in(_program: gdb.Progspace) -> dict[str, int]:
    try:
        entry = int(gdb.parse_and_eval("(unsigned long) &hc_debugger_layouts"))
    except gdb.error as error:
        raise UnknownLayout("libhc is not loaded") from error
    table = {}
    while name := read(entry, ENTRY_NAME_BYTES).rstrip(b"\0"):
        table[name.decode()] = number(entry + ENTRY_NAME_BYTES)
        entry += ENTRY_NAME_BYTES + WORD
    return table


def layout(name: str) -> int:
    """The offset, size or constant of that name."""
    table = layouts_in(gdb.current_progspace())
    if name not in table:
        raise UnknownLayout(f"this libhc does not describe {name}")
    return table[name]


def member(start: int, name: str, size: int = WORD) -> int:
    """A member of the object at `start` that is an integer or a pointer."""
    return number(start + layout(name), size)


def vector_items(vector: int, item_bytes: int) -> range:
    """The addresses of the items of a std::vector."""
    begin, end = member(vector, "vector.begin"), member(vector, "vector.end")
    require(0 <= end - begin <= MOST_ITEMS * item_bytes)
    return range(begin, end, item_bytes)


def map_entries(container: int) -> Iterator[int]:
    """The addresses of the entries of a std::multimap, in no order."""
    nodes = [member(container, "map.root")]
    seen: set[int] = set()
    while nodes:
        if node := nodes.pop():
            require(node not in seen and len(seen) < MOST_ITEMS)
            seen.add(node)
            nodes += member(node, "map_node.left"), member(node, "map_node.right")
            yield node + layout("map_node.entry")
