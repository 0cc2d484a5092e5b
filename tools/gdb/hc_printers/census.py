"""Counts the elements of a view by their values in some box maps, without visiting each element."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class BoxMap(Protocol):
    """As in runtime/coherence/box_map.hpp: one value, or slices that are maps of the later dimensions."""

    def value(self) -> int | None:
        """None if it has slices."""

    def slice_at(self, position: int) -> tuple[BoxMap, float]:
        """The slice around that coordinate, and where it ends. A map with one value is its own slice."""


class Axis(NamedTuple):
    stride: int  # In bytes.
    steps: int


@dataclass(frozen=True)
class Lattice:
    """The byte offsets `offset + i * axes[0].stride + j * axes[1].stride + ...`."""

    offset: int
    axes: tuple[Axis, ...] = ()

    def size(self) -> int:
        return math.prod(axis.steps for axis in self.axes)

    def last(self) -> int:
        return self.offset + sum(axis.stride * (axis.steps - 1) for axis in self.axes)


class TooManyBoxes(Exception):
    """Counting would keep the user waiting."""


def values_at(maps: Sequence[BoxMap], pitches: Sequence[int], offset: int) -> tuple[tuple[int, ...], float]:
    """The value of each map for one byte, and for how many bytes from there on they hold at least."""
    run = math.inf
    for pitch in pitches:
        position, offset = divmod(offset, pitch)
        slices = [each.slice_at(position) for each in maps]
        maps = [inner for inner, _ in slices]
        run = min(run, (min((end for _, end in slices), default=math.inf) - position) * pitch - offset)
        if any(each.value() is None for each in maps):
            run = min(run, pitch - offset)
    return tuple(each.value() or 0 for each in maps), run


class Census:
    """`counts` has the number of points for each combination of the maps' values."""

    def __init__(self, pitches: Sequence[int], most_lookups: int) -> None:
        self.counts: Counter[tuple[int, ...]] = Counter()
        self._pitches = pitches
        self._lookups_left = most_lookups

    def add(self, maps: Sequence[BoxMap], points: Lattice, dimension: int = 0, weight: int = 1) -> None:
        values = tuple(value for each in maps if (value := each.value()) is not None)
        if len(values) == len(maps) or dimension == len(self._pitches):
            self.counts[values] += weight * points.size()
            return

        pitch = self._pitches[dimension]
        parts = [points]
        while parts:
            part = parts.pop()
            self._spend(len(maps))
            slices = [each.slice_at(part.offset // pitch) for each in maps]
            limit = min(end for _, end in slices) * pitch
            if part.last() < limit:
                self._add_in_equal_rows([inner for inner, _ in slices], part, dimension, weight)
            else:
                parts += cut(part, int(limit))

    def _add_in_equal_rows(self, row: Sequence[BoxMap], points: Lattice, dimension: int, weight: int) -> None:
        """All the points lie in rows that have these maps, so only their places within a row matter."""
        pitch = self._pitches[dimension]
        is_uniform = all(each.value() is not None for each in row)
        parts = [(points, weight)]
        while parts:
            part, repeats = parts.pop()
            self._spend(1)
            axes = tuple(Axis(stride % pitch, steps) for stride, steps in part.axes if stride % pitch)
            folded = Lattice(part.offset % pitch, axes)
            repeats *= part.size() // folded.size()
            if is_uniform or folded.last() < pitch:
                self.add(row, folded, dimension + 1, repeats)
            elif periods := one_period_and_rest(folded, pitch):
                parts += ((each, repeats * times) for each, times in periods)
            else:
                parts += ((each, repeats) for each in cut(folded, pitch))

    def _spend(self, lookups: int) -> None:
        self._lookups_left -= lookups
        if self._lookups_left < 0:
            raise TooManyBoxes


def one_period_and_rest(points: Lattice, pitch: int) -> list[tuple[Lattice, int]]:
    """If steps along an axis return to the same place in a row: shorter lattices, and how often each occurs."""
    for at, (stride, steps) in enumerate(points.axes):
        period = pitch // math.gcd(pitch, stride)
        if steps > period:
            others = (*points.axes[:at], *points.axes[at + 1:])
            lengths = (period, steps // period), (steps % period, 1)
            return [(Lattice(points.offset, (*others, Axis(stride, n))), times) for n, times in lengths if n]
    return []


def cut(points: Lattice, limit: int) -> tuple[Lattice, Lattice]:
    """Cuts points that lie on both sides of the limit across their largest stride, as near to it as possible."""
    *inner, (stride, steps) = sorted(axis for axis in points.axes if axis.steps > 1)
    first = max(1, (limit - 1 - Lattice(points.offset, tuple(inner)).last()) // stride + 1)
    return (
        Lattice(points.offset, (*inner, Axis(stride, first))),
        Lattice(points.offset + first * stride, (*inner, Axis(stride, steps - first))),
    )
