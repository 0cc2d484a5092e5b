"""Writes a program that runs random valid kernels on `cpu`, and compares all their output with that on fibers.

Compile it with -w -ffp-contract=off, and with this folder on the include path. Run it with HC_WAVEFRONT at 32 and
at 64. It prints the number of each kernel that differs. Given numbers as arguments, it runs only those kernels.
"""

import argparse
import math
import random
from pathlib import Path

from random_collectives import Collectives
from random_statements import Exit
from random_values import Index, Level

MOST_ITEMS = 2048  # As in random_kernels.hpp.
MOST_GROUPS = 32
LAUNCHES = 3

# How likely a kernel is to have each feature.
FEATURES = {
    "barriers": 0.8, "wavefronts": 0.35, "wavefront_barriers": 0.4, "algorithms": 0.15, "patterns": 0.4, "edges": 0.3,
    "returns": 0.25, "static_tiles": 0.5, "views": 0.25, "branches": 0.7, "loops": 0.65, "switches": 0.2, "jumps": 0.5,
    "divergence": 0.75, "disguises": 0.25, "calls": 0.2, "arithmetic": 0.4, "wrapping": 0.2, "loaded_indices": 0.4,
    "narrow": 0.3, "wide": 0.3, "floats": 0.4, "arrays": 0.35, "pointers": 0.2, "structs": 0.15, "table": 0.25,
    "aliases": 0.3, "atomics": 0.25, "divisions": 0.2, "guarded_loads": 0.2,
}
TILES = {
    1: [[1], [3], [8], [16], [24], [32], [64], [64], [100], [128], [256]],
    2: [[16, 16], [5, 7], [8, 8], [4, 32], [2, 64], [3, 24], [16, 1], [1, 16], [32, 4]],
    3: [[4, 4, 4], [2, 3, 5], [2, 4, 16], [3, 1, 8], [2, 2, 32]],
}
AXES = "zyx"


def listed(values: list[int] | list[str]) -> str:
    return ", ".join(map(str, values))


def row_major(positions: list[str], lengths: list[str]) -> str:
    text = positions[0]
    for position, length in zip(positions[1:], lengths[1:]):
        text = f"({text} * {length} + {position})"
    return text


class Kernel(Collectives):
    """A kernel and its launches. Lists of sizes have the slowest dimension first."""

    def __init__(self, seed: int, number: int) -> None:
        dice = random.Random(f"{seed} {number}")
        richness = dice.choice([0.6, 1, 1, 1.4])
        super().__init__(dice, {name for name, odds in FEATURES.items() if dice.random() < odds * richness})
        self.number = number
        self.rank = dice.choice([1, 1, 1, 2, 2, 3])
        self.is_grid = self.chance(0.25)
        self.is_tiled = self.chance(0.85)
        self.settle_features()
        tile = dice.choice(TILES[self.rank])
        is_fixed = bool(self.features & {"static_tiles", "algorithms"})
        self.tiles = [tile if is_fixed else dice.choice(TILES[self.rank]) for _ in range(LAUNCHES)]
        self.extents = [self.extent_for(each) for each in self.tiles]
        self.size = max(math.prod(each) for each in self.tiles) if self.is_tiled \
            else max(each[-1] for each in self.extents)
        self.cells = max(2 * self.size + 8, 64)
        if not self.features & {"edges", "returns"}:
            self.has_full_wavefronts = all(math.prod(each) % 64 == 0 for each in self.tiles)
            self.sizes = listed(tile[::-1] if self.is_grid else tile) if is_fixed else ""
        # Each type of view takes long to compile.
        self.in_type, self.out_type = ("u32", "f32" if "floats" in self.features else "u32") \
            if "views" in self.features else (self.stored_type(), self.stored_type())
        self.board_type = self.stored_type()
        self.dynamic_bytes = 0
        self.write_body()

    def settle_features(self) -> None:
        if "algorithms" in self.features:
            self.features = self.features - {"edges", "returns"} | {"barriers"}
        if not self.is_tiled:
            self.features -= {"barriers", "wavefronts", "algorithms", "static_tiles"}
            self.features |= {"edges"}
        elif self.is_grid:
            self.features -= {"edges", "static_tiles"}
        if self.is_grid:
            self.features -= {"views"}
        if not {"barriers", "wavefronts"} <= self.features:
            self.features -= {"wavefront_barriers"}
        if "returns" in self.features:
            self.features |= {"jumps"}

    def extent_for(self, tile: list[int]) -> list[int]:
        while True:
            groups = [self.dice.randint(1, 4) for _ in tile]
            if math.prod(groups) <= MOST_GROUPS and math.prod(groups) * math.prod(tile) <= MOST_ITEMS:
                return [count * size - (self.dice.randrange(size) if "edges" in self.features else 0)
                        for count, size in zip(groups, tile)]

    def declare_index(self, name: str, text: str, most: int, level: Level) -> str:
        self.emit(f"const int {name} = {text};")
        self.indices.append(Index(name, most, level))
        return name

    def declare_positions(self) -> None:
        """Declares `id`, which numbers the launch's items, and `me`, which is below `size`."""
        ranks, axes = range(self.rank), AXES[-self.rank:]

        def members(of_index: str, of_grid: str) -> list[str]:
            return [f"int(lp.{of_grid}[{self.rank - 1 - d}])" if self.is_grid else f"{of_index}[{d}]" for d in ranks]

        places = [self.declare_index(axes[d], text, max(each[d] for each in self.extents) - 1, Level.ITEM)
                  for d, text in enumerate(members("t.global" if self.is_tiled else "t", "gridIdx"))]
        self.declare_index("id", row_major(places, [f"args.extent[{d}]" for d in ranks]),
                           max(map(math.prod, self.extents)) - 1, Level.ITEM)
        self.emit(f"const auto at = {'id' if 'views' not in self.features else f'hc::index<{self.rank}>(t)'};")
        if not self.is_tiled:
            self.emit("const int me = x;", f"const int size = args.extent[{self.rank - 1}];")
            return
        sides = list(map(str, self.tiles[0])) if "static_tiles" in self.features else members("t.tile_dim", "groupDim")
        local = [self.declare_index(f"local_{axes[d]}", text, max(each[d] for each in self.tiles) - 1, Level.ITEM)
                 for d, text in enumerate(members("t.local", "groupIdx"))]
        self.declare_index("me", row_major(local, sides), self.size - 1, Level.ITEM)
        self.declare_index("size", " * ".join(sides), self.size, Level.GROUP)
        self.declare_index("group", row_major(members("t.tile", "groupId"), [f"args.groups[{d}]" for d in ranks]),
                           MOST_GROUPS - 1, Level.GROUP)
        self.layouts.append((row_major(local[::-1], sides[::-1]),))

    def initialise(self, name: str, kind: str, length: int) -> None:
        """The first item exists even in an edge tile."""
        loop = f"if (me == 0) for (int i = 0; i < {length}; ++i)" if "edges" in self.features or self.chance(0.2) \
            else f"for (int i = me; i < {length}; i += size)"
        self.emit(f"{loop} {name}[i] = {kind}((i * 7 + group) % 100);")

    def declare_shared(self) -> None:
        homes = ["static", "static", "static", "dynamic", "global"]
        for home in self.dice.sample(homes, self.dice.choice([0, 1, 1, 2])):
            name, kind = self.name("s"), self.board_type if home == "global" else self.stored_type()
            self.shared[name] = kind
            if home == "global":
                self.emit(f"{kind}* const {name} = board + group * {self.cells};")
                continue
            if home == "dynamic":
                self.dynamic_bytes = 8 * self.cells
                self.emit(f"{kind}* const {name} = {self.position}.group_memory<{kind}>();")
            else:
                self.emit(f"tile_static {kind} {name}[{self.cells}];")
            self.initialise(name, kind, self.cells)
        if "wavefront_barriers" in self.features:
            self.emit(f"tile_static u32 lanes[{self.size + 64}];")
            self.initialise("lanes", "u32", self.size + 64)

    def write_body(self) -> None:
        self.depth = 1
        self.position = "lp" if self.is_grid else "t"
        self.barriers = ["lp.barrier();"] if self.is_grid \
            else [*5 * ["t.barrier.wait();"], "t.barrier.wait_with_tile_static_memory_fence();"]
        self.row = self.dice.choice([["id"], ["id"], ["2 * id", "2 * id + 1"], ["id", f"id + {MOST_ITEMS}"],
                                     ["3 * id", "3 * id + 2", "3 * id + args.few % 3"], [f"{MOST_ITEMS} - id"]])
        self.declare_positions()
        self.emit("u32 hash = 1;")
        if "wavefronts" in self.features:
            self.emit(f"const hc::wavefront wave({self.position});")
            self.indices += [Index("wave.id()", 7, Level.WAVEFRONT), Index("wave.lane()", 63)]
        waits = bool(self.features & {"barriers", "wavefronts"})
        self.needs_cpu_fibers = waits and "returns" in self.features
        leave = Exit("{ result[at] += hash; return; }", Level.GROUP if waits and not self.needs_cpu_fibers
                     else Level.ITEM, None)
        self.exits = [leave]
        for _ in range(self.dice.randint(1, 3)):
            self.scalar()
        if "barriers" in self.features:
            self.declare_shared()
            if self.needs_cpu_fibers and self.chance(0.5):
                self.jump()
            if self.shared or "wavefront_barriers" in self.features:
                self.wait({name: self.any_access(name) for name in self.shared})
        while self.budget > 0:
            self.statement()
        if self.shared and self.chance(0.7):
            self.wait({})
            for name in self.shared:
                self.observe(f"{name}[me]")
        self.observe_all(self.variables[1:])
        if "jumps" in self.features and self.chance(0.3):
            self.divergent_tail(leave)
        self.emit("result[at] += hash;")

    def operands(self) -> dict[str, str]:
        """The type of each of the kernel's operands."""
        return {"in": f"const {self.in_type}*", "out": f"{self.out_type}*", "alias": f"{self.out_type}*",
                "result": "u32*", "board": f"{self.board_type}*", "sums": "u32*", "args": "test::arguments"}

    def grid_source(self) -> list[str]:
        name, operands = f"kernel_{self.number}", self.operands()
        parameters = listed(["const hc::grid_launch_parm& lp", *(f"{kind} {each}" for each, kind in operands.items())])
        arguments = listed([f"test::grid_of(run, {self.rank}, {str(self.is_tiled).lower()}, {self.dynamic_bytes})",
                            *(f"static_cast<{kind}>(run.{each})" for each, kind in operands.items())])
        lines, launch = [f"void {name}({parameters}) {{", *self.lines, "}"], f"hc::grid_launch<{name}>"
        if self.needs_cpu_fibers:
            lines += [f"void hidden_{name}({parameters}) {{ test::hidden(&{name})(lp, {listed(list(operands))}); }}"]
            launch = f"(run.is_reference ? hc::grid_launch<hidden_{name}> : {launch})"
        return [*lines, f"void launch_{self.number}(const test::launch& run) {{",
                f"  {launch}({arguments}).get();", "}"]

    def lambda_source(self) -> list[str]:
        values = {each: f"static_cast<{kind}>(run.{each})" for each, kind in self.operands().items()}
        if "views" in self.features:
            values["in"] = f"hc::array_view<const u32>(test::inputs, {values['in']})"
            values["out"] = f"hc::array_view<{self.out_type}>(test::outputs, {values['out']})"
            values["alias"] = f"run.alias == run.out ? out : decltype(out)(test::outputs, {values['alias']})"
            values["result"] = f"hc::array_view<u32, {self.rank}>(whole, {values['result']})"
        domain, parameter = "whole", f"hc::index<{self.rank}> t"
        if self.is_tiled:
            parameter = self.dice.choice(["hc::tiled_index<{}> t", "const hc::tiled_index<{}>& t"]).format(self.rank)
            domain = f"whole.tile_with_dynamic<{listed(self.tiles[0])}>({self.dynamic_bytes})" \
                if "static_tiles" in self.features else \
                f"whole.tile_with_dynamic({listed([f'run.tile[{d}]' for d in range(self.rank)])}, {self.dynamic_bytes})"
        launch = f"hc::parallel_for_each(run.queue, {domain}, kernel).get();"
        if self.needs_cpu_fibers:
            launch = f"test::launch_or_hide(run, {domain}, kernel);"
        return [f"void launch_{self.number}(const test::launch& run) {{",
                f"  const hc::extent<{self.rank}> whole(run.args.extent);",
                *(f"  const auto {each} = {value};" for each, value in values.items()),
                f"  const auto kernel = [=]({parameter}) {{", *(f"  {line}" for line in self.lines), "  };",
                f"  {launch}", "}"]

    def source(self) -> str:
        return "\n".join([f"// Kernel {self.number}: {listed(sorted(self.features))}",
                          *(self.grid_source() if self.is_grid else self.lambda_source()), ""])

    def entry(self) -> str:
        shapes = [f"{{{{{listed(extent)}}}, {{{listed(tile)}}}}}" for extent, tile in zip(self.extents, self.tiles)]
        fills = [f"test::fill<{kind}>" for kind in (self.in_type, self.out_type, self.board_type)]
        return (f"    {{{self.number}, launch_{self.number}, {str(self.needs_cpu_fibers).lower()}, {listed(fills)}, "
                f"{{{listed(shapes)}}}}},")


def program(seed: int, numbers: range) -> str:
    kernels = [Kernel(seed, number) for number in numbers]
    return "\n".join([f"// Written by random_kernels.py from seed {seed}.", '#include "random_kernels.hpp"', "",
                      "using namespace test::short_names;", "", *(each.source() for each in kernels),
                      "const test::kernel kernels[] = {", *(each.entry() for each in kernels), "};", "",
                      "int main(int count, char** words) { return test::check_all(kernels, count, words); }", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=40, help="the number of kernels")
    parser.add_argument("--only", type=int, metavar="K", help="write only kernel K of that seed")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error(f"--count must be positive, not {arguments.count}")
    numbers = range(arguments.count) if arguments.only is None else range(arguments.only, arguments.only + 1)
    arguments.output.write_text(program(arguments.seed, numbers), encoding="utf-8")


if __name__ == "__main__":
    main()
