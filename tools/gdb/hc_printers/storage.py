"""Reads a storage: its replicas, which of their bytes are valid, and which work writes them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from .census import Axis, Census, Lattice, values_at
from .memory import WORD, Invalid, layout, map_entries, member, number, read, require, vector_items
from .work import Work, accelerator_name

# Counting then takes about a second at most.
MOST_LOOKUPS = 100_000

# No balanced tree is deeper.
MOST_TREE_DEPTH = 128


class StoredBoxMap:
    """A `census.BoxMap` in the program's memory. It reads only the slices that are asked for."""

    def __init__(self, address: int, value_bytes: int) -> None:
        self._value_bytes = value_bytes
        # The lowest bit is the node's colour.
        self._root = member(address + layout("validity_map.header"), "slice_node.parent_") & ~1
        self._value = None if self._root else member(address, "validity_map.value_", value_bytes)
        self._nodes: dict[int, tuple[int, int, int]] = {}
        self._slices: dict[int, StoredBoxMap] = {}

    def value(self) -> int | None:
        return self._value

    def slice_at(self, position: int) -> tuple[StoredBoxMap, float]:
        if not self._root:
            return self, math.inf
        node, around, end = self._root, 0, math.inf
        for _ in range(MOST_TREE_DEPTH):
            begin, left, right = self._read_node(node)
            node, around, end = (right, node, end) if begin <= position else (left, around, begin)
            if not node:
                return self._read_slice(around), end
        raise Invalid

    def _read_node(self, node: int) -> tuple[int, int, int]:
        if node not in self._nodes:
            begin = member(node + layout("sizeof slice_node"), "slice.first")
            self._nodes[node] = begin, member(node, "slice_node.left_"), member(node, "slice_node.right_")
        return self._nodes[node]

    def _read_slice(self, node: int) -> StoredBoxMap:
        if node not in self._slices:
            inner = node + layout("sizeof slice_node") + layout("slice.second")
            self._slices[node] = StoredBoxMap(inner, self._value_bytes)
        return self._slices[node]


class Replica:
    def __init__(self, address: int) -> None:
        device = member(address, "replica.place")
        self.place = accelerator_name(device) if device else "host"
        self.is_on_gpu = bool(device and member(device, "device.info_.is_gpu", 1))
        self.validity = StoredBoxMap(address + layout("replica.state.valid_"), 1)
        self.writers = StoredBoxMap(address + layout("replica.state.writers_"), WORD)
        self._address = address

    def address_of(self, offset: int) -> int:
        """For a byte of its window. A window with gaps is stored without them."""
        rest, packed = offset - member(self._address, "replica.window.offset"), 0
        for stride, steps in reversed(self._window_axes()):
            step, rest = divmod(rest, stride)
            packed = packed * steps + step
        return member(self._address, "replica.data") + packed

    def _window_axes(self) -> list[Axis]:
        axes = self._address + layout("replica.window.axes")
        first, count = member(axes, "axis_list.m_holder.m_start"), member(axes, "axis_list.m_holder.m_size")
        starts = range(first, first + count * layout("sizeof axis"), layout("sizeof axis"))
        return [Axis(member(each, "axis.stride"), member(each, "axis.count")) for each in starts]


class Condition(IntEnum):
    """From the best to the worst."""

    CURRENT = 0
    PENDING = 1
    FAILED = 2
    UNDEFINED = 3


@dataclass(frozen=True)
class Status:
    """What holds for some bytes now. The runtime's own state is that after all submitted work."""

    condition: Condition
    holders: tuple[Replica, ...] = ()
    writer: Work | None = None  # Unless they are current or undefined.

    def readable_holder(self) -> Replica | None:
        return next((each for each in self.holders if not each.is_on_gpu), None)


class Storage:
    """Raises `Invalid` unless the record is that of a storage which has views."""

    def __init__(self, record: int) -> None:
        start = record - layout("storage.epoch")
        host = start + layout("storage.host")
        require(member(host, "replica.owner") == start and member(start, "storage.views") != 0)
        self.size = member(start, "storage.bytes")
        self.is_locked = member(start, "storage.lock", 1) != 0
        self._start = start

        rank = member(start, "storage.space_.rank_")
        require(0 < rank <= layout("most_dimensions"))
        self._pitches = [member(start + at * WORD, "storage.space_.pitches_") for at in range(rank)]
        require(all(self._pitches))

        entries = map_entries(start + layout("storage.devices.replicas_"))
        devices = [Replica(member(entry, "replica_entry.second")) for entry in entries]
        replicas = [Replica(host), *sorted(devices, key=lambda each: each.place)]
        self._replicas = [each for each in replicas if each.validity.value() != 0]
        self._maps = [part for each in self._replicas for part in (each.validity, each.writers)]

    def held_back_users(self) -> list[Work]:
        users = (Work(number(item)) for item in vector_items(self._start + layout("storage.held_back"), WORD))
        return [user for user in users if user.is_held_back()]

    def count(self, elements: Iterable[Lattice]) -> Counter[Status]:
        """Counts elements by the status of their first byte. May raise `TooManyBoxes`."""
        census = Census(self._pitches, MOST_LOOKUPS)
        for part in elements:
            census.add(self._maps, part)
        counts: Counter[Status] = Counter()
        for values, count in census.counts.items():
            counts[self._status_from(values)] += count
        return counts

    def fetch(self, offset: int, size: int) -> tuple[Status, bytes | None]:
        """The worst status among those bytes, and the bytes themselves if gdb can read them all."""
        statuses, pieces = [], []
        end = offset + size
        while offset < end:
            values, run = values_at(self._maps, self._pitches, offset)
            length = int(min(run, end - offset))
            status = self._status_from(values)
            holder = status.readable_holder()
            if holder is None:
                return status, None
            statuses.append(status)
            pieces.append(read(holder.address_of(offset), length))
            offset += length
        return max(statuses, key=lambda each: each.condition), b"".join(pieces)

    def _status_from(self, values: Sequence[int]) -> Status:
        """`values` has a validity and a writer for each replica."""
        current, unsettled = [], []
        for replica, is_valid, node in zip(self._replicas, values[::2], values[1::2]):
            writer = Work(node)
            if not is_valid:
                continue
            if node and not writer.is_ready():
                unsettled.append(Status(Condition.PENDING, (replica,), writer))
            elif node and writer.has_undelivered_failure():
                unsettled.append(Status(Condition.FAILED, (replica,), writer))
            else:
                current.append(replica)
        if current:
            return Status(Condition.CURRENT, tuple(current))
        # A copy to another replica stands behind the work that produces the data, and says less.
        return min(unsettled, key=is_copy, default=Status(Condition.UNDEFINED))


def is_copy(status: Status) -> bool:
    return status.writer is not None and status.writer.kind() == "command" and status.writer.has_activity("copy")
