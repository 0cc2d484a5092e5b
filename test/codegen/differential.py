"""Generates kernels from a seed, compiles them as users do, and compares each with its items run one by one.

Usage: differential.py <folder of libhc> <seed> <kernels> <compiler>...
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FORMS = ["extent", "extent_2d", "tiles", "barriers", "phases", "grid_launch", "for_each", "transform_reduce"]
KERNELS_PER_FILE = 16


class Kernel:
    """Random statements over the item's row. A struct with interleaved members is an array here."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.width = dice.choice([1, 2, 2, 3, 4, 4])
        self.cell = dice.choice(["unsigned", "unsigned", "unsigned char", "unsigned short", "unsigned long"])
        # Most kernels stay simple, because the compilers vectorise only those.
        self.extra = dice.choice([None, None, None, None, self.private_array, self.inner_loop, self.atomic])

    def place(self, name: str) -> str:
        constant = str(self.dice.randrange(self.width))
        return f"{name}[i][{self.dice.choice([constant, constant, constant, 'column'])}]"

    def value(self) -> str:
        first, second = (self.place(self.dice.choice(["in", "in", "out"])) for _ in range(2))
        return f"({first} * {self.dice.randrange(1, 8)}U {self.dice.choice('+-^')} {second})"

    def private_array(self) -> str:
        return (f"{{ unsigned long kept[4] = {{1, 2, 3, 4}}; kept[{self.place('in')} & 3] = {self.value()}; "
                f"{self.place('out')} = kept[{self.place('in')} >> 2 & 3]; }}")

    def inner_loop(self) -> str:
        return (f"{{ unsigned long kept[8]; kept[0] = {self.value()}; "
                f"for (int j = 1; j <= column + 2; ++j) kept[j] = kept[j - 1] * 3 + {self.place('in')}; "
                f"{self.place('out')} = kept[column + 2]; }}")

    def atomic(self) -> str:
        return f"hc::atomic_fetch_add(&bins[{self.value()} % test::bin_count], 1U);"

    def source(self, name: str) -> str:
        lines = [f"{self.place('out')} {self.dice.choice(['=', '+='])} {self.value()};"
                 for _ in range(self.dice.randrange(1, 3))]
        # A store to each cell makes a group that the vectoriser moves as one.
        cells = self.dice.sample(range(self.width), self.width)
        lines += [f"out[i][{cell}] = {self.value()};" for cell in cells if self.dice.random() < 0.9]
        if self.extra:
            lines.insert(self.dice.randrange(len(lines) + 1), self.extra())
        body = "\n    ".join(self.dice.choice([lines, lines[1:]]))
        return (f"struct {name} {{\n  static constexpr int width = {self.width};\n"
                f"  using row = std::array<{self.cell}, width>;\n  template <class In, class Out>\n"
                f"  static void run(int i, In in, Out out, unsigned* bins, int column) {{\n    {body}\n  }}\n}};\n")


def program(seed: int, numbers: range) -> str:
    kernels, checks = [], []
    for number in numbers:
        dice = random.Random(f"{seed} {number}")
        name = f"kernel_{number}"
        kernels.append(Kernel(dice).source(name))
        uses_views = dice.choice(["true", "false"])
        form = FORMS[number % len(FORMS)]
        checks.append(f'  wrong += test::check<{name}, test::form::{form}, {uses_views}>("{name}");')
    return "\n".join(['#include "harness.hpp"', *kernels, "int main() {\n  int wrong = 0;", *checks,
                      "  return wrong != 0;\n}\n"])


def passes(compiler: str, library: str, source: Path, folder: Path) -> bool:
    flags = ["-std=c++20", "-O3", "-march=native", "-w", f"-I{HERE}", f"-I{ROOT}/include", f"-I{ROOT}/kernels"]
    if "clang" not in compiler:
        flags.append("--param=vect-max-version-for-alias-checks=1000")  # As hc_kernel_sources does.
    subprocess.run([compiler, *flags, source, f"-L{library}", f"-Wl,-rpath,{library}", "-lhc", "-pthread",
                    "-o", folder / "run"], check=True)
    return subprocess.run([folder / "run"], env={**os.environ, "HC_DEVICE": "cpu"}).returncode == 0


def main(library: str, seed: int, count: int, compilers: list[str]) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = folder / "kernels.cpp"
        for compiler in compilers:
            if not passes(compiler, library, HERE / "promises.cpp", folder):
                print(f"promises.cpp fails under {compiler}")
                return 1
            for first in range(0, count, KERNELS_PER_FILE):
                source.write_text(program(seed, range(first, min(first + KERNELS_PER_FILE, count))))
                if not passes(compiler, library, source, folder):
                    print(f"{source.read_text()}\nThat program, from seed {seed}, fails under {compiler}")
                    return 1
            print(f"{count} kernels of seed {seed} have shown no fault of hc's under {compiler}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]))
