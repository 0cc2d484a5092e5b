"""The elements of a view or of a column: where they lie, where they are current, and what they hold."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import gdb

from .census import Axis, Lattice, TooManyBoxes
from .memory import Invalid, read, require
from .printed import Child
from .storage import Condition, Status, Storage

# A header lists this many places and writers, and sums up the rest.
MOST_PHRASES = 4


class Dimension(NamedTuple):
    """Strides are in bytes. Only a tiled layout has tiles of more than one element."""

    size: int
    stride: int  # From one tile to the next.
    tile: int = 1
    stride_in_tile: int = 0

    def offset_of(self, position: int) -> int:
        return position // self.tile * self.stride + position % self.tile * self.stride_in_tile

    def lattices(self) -> list[Lattice]:
        """The whole tiles, and the rest."""
        tiles, rest = divmod(self.size, self.tile)
        whole = Lattice(0, (Axis(self.stride, tiles), Axis(self.stride_in_tile, self.tile)))
        edge = Lattice(tiles * self.stride, (Axis(self.stride_in_tile, rest),))
        return [part for part in (whole, edge) if part.size()]


@dataclass(frozen=True)
class Elements:
    """`start` is an offset in the storage, or an address if there is no storage. A scalar has no dimensions."""

    element: gdb.Type
    dimensions: Sequence[Dimension]
    start: int
    storage: Storage | None

    def __post_init__(self) -> None:
        require(all(each.size >= 0 and each.stride >= 0 for each in self.dimensions))
        if self.storage:
            require(all(part.last() + self.element.sizeof <= self.storage.size for part in self.lattices()))

    def size(self) -> int:
        return math.prod(each.size for each in self.dimensions)

    def lattices(self) -> Iterator[Lattice]:
        for parts in itertools.product(*(each.lattices() for each in self.dimensions)):
            axes = tuple(axis for part in parts for axis in part.axes if axis.steps > 1)
            yield Lattice(self.start + sum(part.offset for part in parts), axes)

    def children(self) -> Iterator[Child]:
        """One for each index of the first dimension. `print elements` limits the elements of all rows together."""
        rows = Rows(self)
        first = self.dimensions[0]
        for position in range(first.size):
            start = self.start + first.offset_of(position)
            if len(self.dimensions) == 1:
                yield f"[{position}]", self.at(start)
            elif rows.elements_left > 0:
                yield f"[{position}]", rows.text(start, 1)
            else:
                yield f"[{position}]", "..."
                return

    def whole(self) -> gdb.Value | str:
        return Rows(self).text(self.start, 0) if self.dimensions else self.at(self.start)

    def at(self, start: int) -> gdb.Value | str:
        """The element if it is current, and otherwise a text that cannot be mistaken for it."""
        try:
            if self.storage is None:
                read(start, self.element.sizeof)
                return gdb.Value(start).cast(self.element.pointer()).dereference()
            status, contents = self.storage.fetch(start, self.element.sizeof)
        except Invalid:
            return "<unreadable>"
        condition = status.condition.name.lower()
        if contents is None:
            return f"<on {status.holders[0].place}>" if status.condition == Condition.CURRENT else f"<{condition}>"
        value = gdb.Value(contents, self.element)
        return value if status.condition == Condition.CURRENT else f"<{condition}: {value.format_string()}>"


class Rows:
    """Writes nested braces, which gdb's interface for printers cannot give without a C++ type for each row."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self.elements_left = gdb.parameter("print elements") or math.inf

    def text(self, start: int, dimension: int) -> str:
        if dimension == len(self._elements.dimensions):
            self.elements_left -= 1
            element = self._elements.at(start)
            return element if isinstance(element, str) else str(element.format_string())
        along = self._elements.dimensions[dimension]
        items: list[str] = []
        for position in range(along.size):
            if self.elements_left <= 0:
                return "{" + ", ".join(items) + "...}"
            items.append(self.text(start + along.offset_of(position), dimension + 1))
        return "{" + ", ".join(items) + "}"


class Whereabouts(NamedTuple):
    text: str
    is_worth_listing: bool  # Whether gdb can read some element.


def phrase_for(status: Status) -> str:
    if status.writer:
        verb = "being written by" if status.condition == Condition.PENDING else "left by the failed"
        return f"{verb} {status.writer.description()}"
    if not status.holders:
        return "discarded or never written"
    places = "current on " + " and ".join(dict.fromkeys(each.place for each in status.holders))
    return places if status.readable_holder() else places + " (GPU memory, not read)"


def whereabouts(parts: Sequence[Elements]) -> Whereabouts:
    """For the elements of an array or a view, or for the columns of a structure of arrays."""
    parts = [part for part in parts if part.size()]
    if not parts:
        return Whereabouts("empty", False)
    storages = list(dict.fromkeys(part.storage for part in parts if part.storage))
    if not storages:
        return whereabouts_in_bare_memory(parts[0])

    try:
        text, is_worth_listing = count_by_status(parts)
    except TooManyBoxes:
        text, is_worth_listing = "in too many pieces to count", True
    held_back = list(dict.fromkeys(user for storage in storages for user in storage.held_back_users()))
    if held_back:
        others = f" and {len(held_back) - 1} more" if len(held_back) > 1 else ""
        text += f"; held back: {held_back[0].description()}{others}"
    if any(storage.is_locked for storage in storages):
        text += "; a stopped thread is changing this"
    return Whereabouts(text, is_worth_listing)


def whereabouts_in_bare_memory(first: Elements) -> Whereabouts:
    try:
        read(first.start, 1)
    except Invalid:
        return Whereabouts(f"untracked, at {first.start:#x}, which gdb cannot read", False)
    return Whereabouts(f"untracked, at {first.start:#x}", True)


def count_by_status(parts: Sequence[Elements]) -> Whereabouts:
    counts: Counter[str] = Counter()
    is_worth_listing = False
    for part in parts:
        if part.storage is None:
            counts["untracked"] += part.size()
            is_worth_listing = True
            continue
        for status, count in part.storage.count(part.lattices()).items():
            counts[phrase_for(status)] += count
            is_worth_listing |= status.readable_holder() is not None
    if len(counts) == 1:
        return Whereabouts(next(iter(counts)), is_worth_listing)
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    phrases = [f"{count} {phrase}" for phrase, count in ranked[:MOST_PHRASES]]
    if rest := sum(count for _, count in ranked[MOST_PHRASES:]):
        phrases.append(f"{rest} others")
    return Whereabouts(", ".join(phrases), is_worth_listing)
