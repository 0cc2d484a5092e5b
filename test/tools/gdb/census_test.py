"""Compares the census with a count of each point, on random maps and strides."""

from __future__ import annotations

import bisect
import itertools
import math
import random
import unittest
from collections import Counter
from dataclasses import dataclass

from hc_printers.census import Axis, Census, Lattice, TooManyBoxes, values_at


@dataclass
class Map:
    uniform: int | None
    begins: list[int]
    slices: list[Map]

    def value(self) -> int | None:
        return self.uniform

    def slice_at(self, position: int) -> tuple[Map, float]:
        if not self.slices:
            return self, math.inf
        after = bisect.bisect(self.begins, position)
        return self.slices[after - 1], self.begins[after] if after < len(self.begins) else math.inf

    def at(self, pitches: list[int], offset: int) -> int:
        if self.uniform is not None:
            return self.uniform
        return self.slice_at(offset // pitches[0])[0].at(pitches[1:], offset % pitches[0])


def random_map(chance: random.Random, bounds: list[int]) -> Map:
    if not bounds or chance.random() < 0.2:
        return Map(chance.randrange(3), [], [])
    begins = sorted({0, *(chance.randrange(bounds[0]) for _ in range(3))})
    return Map(None, begins, [random_map(chance, bounds[1:]) for _ in begins])


def face_of_cube(side: int) -> Map:
    """The first byte of each row differs from the rest."""
    return Map(None, [0], [Map(None, [0, 1, side - 1], [Map(value, [], []) for value in (1, 0, 2)])])


class CensusTest(unittest.TestCase):
    def test_it_agrees_with_a_visit_of_each_point(self) -> None:
        chance = random.Random(1)
        for _ in range(300):
            pitches = [*sorted(chance.sample(range(2, 60), chance.randrange(3)), reverse=True), 1]
            bounds = [-(-outer // pitch) for outer, pitch in zip([500, *pitches], pitches)]
            maps = [random_map(chance, bounds) for _ in range(2)]
            strides = [chance.choice([*pitches, chance.randrange(40)]) for _ in range(chance.randrange(4))]
            points = Lattice(chance.randrange(99), tuple(Axis(stride, chance.randrange(1, 9)) for stride in strides))
            steps = ([stride * step for step in range(count)] for stride, count in points.axes)
            offsets = [points.offset + sum(each) for each in itertools.product(*steps)]

            census = Census(pitches, 10**6)
            census.add(maps, points)
            self.assertEqual(Counter(tuple(each.at(pitches, at) for each in maps) for at in offsets), census.counts)

            values, run = values_at(maps, pitches, points.offset)
            self.assertGreater(run, 0)
            for at in range(points.offset, points.offset + int(min(run, 100))):
                self.assertEqual(values, tuple(each.at(pitches, at) for each in maps))

    def test_its_cost_does_not_grow_with_the_elements(self) -> None:
        side = 100_000
        census = Census([side, 1], 30)
        census.add([face_of_cube(side)], Lattice(0, (Axis(1, side**3),)))
        self.assertEqual({(0,): side**2 * (side - 2), (1,): side**2, (2,): side**2}, census.counts)

    def test_it_gives_up_beyond_its_budget(self) -> None:
        with self.assertRaises(TooManyBoxes):
            Census([1000, 1], 3).add([face_of_cube(1000)], Lattice(0, (Axis(1, 1000),)))


if __name__ == "__main__":
    unittest.main()
