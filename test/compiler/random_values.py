"""Random C++ expressions that have no side effects and no undefined behaviour."""

import random
from dataclasses import dataclass
from enum import IntEnum

# These must agree with random_kernels.hpp.
INPUTS = 4096
TABLE = 8
LARGEST_TILE = 256

INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]
FLOATS = ["f32", "f64"]


class Level(IntEnum):
    """Which items are sure to agree on a value, or to take the same path."""

    GROUP = 0
    WAVEFRONT = 1
    ITEM = 2


@dataclass(frozen=True)
class Index:
    """An integer from 0 to `most`."""

    text: str
    most: int
    level: Level = Level.ITEM


@dataclass(frozen=True)
class Variable:
    """A private scalar, or an array or a pointer with `length` elements."""

    name: str
    type: str
    level: Level
    length: int = 0


@dataclass(frozen=True)
class Access:
    """What items may do to a shared array until the next barrier.

    Each may write its `own` cells, or apply the `atomic` operation to any cell. With neither, all may read any cell.
    """

    own: tuple[str, ...] = ()
    atomic: str = ""


def converted(text: str, source: str, target: str) -> str:
    """Keeps floating-point numbers within 1000 of zero, as they are in every variable."""
    if source == target:
        return text
    if target == "bool":
        return f"({text} > 0)" if source in FLOATS else f"(({text} & 2) != 0)"
    if source in FLOATS and target not in FLOATS:
        return f"{target}(i32({text}))"
    if source not in FLOATS and target in FLOATS:
        return f"{target}({text} % 1000)"
    return f"{target}({text})"


class Values:
    """Knows what is in scope. An expression of some level depends on nothing of a higher level."""

    def __init__(self, dice: random.Random, features: set[str]) -> None:
        self.dice = dice
        self.features = features
        self.types = ["u32", "i32"]
        for feature, types in [("narrow", [*INTEGERS[:4], "bool"]), ("wide", INTEGERS[6:]), ("floats", FLOATS)]:
            if feature in features:
                self.types += types
        self.in_type = self.out_type = "u32"
        self.row = ["id"]  # The item's own subscripts of `out` and `alias`.
        self.indices = [Index("args.few", 7, Level.GROUP), Index("args.step", 16, Level.GROUP)]
        self.variables = [Variable("hash", "u32", Level.ITEM)]
        self.shared: dict[str, str] = {}  # The element type of each array that a group shares.
        self.access: dict[str, Access] = {}
        self.cells = 0  # The length of each shared array.
        self.size = 1  # The largest value of `size`.

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def stored_type(self) -> str:
        return self.dice.choice([each for each in self.types if each != "bool"])

    def index_leaf(self, level: Level) -> Index:
        if "disguises" in self.features and self.chance(0.25):
            return self.dice.choice([Index("(me / size + args.few)", 7), Index("args.same[id]", 3),
                                     Index("(me * args.zero + 2)", 2), Index("int(me < size)", 1)])
        if "loaded_indices" in self.features and self.chance(0.25):
            mask = self.dice.choice([1, 3, 7, 63, 255])
            return Index(f"int({self.leaf('u32', level, False)} & {mask})", mask)
        allowed = [each for each in self.indices if each.level <= level]
        return self.dice.choices(allowed, [1 + 3 * (each.level == level) for each in allowed])[0]

    def index_tree(self, kind: str, level: Level, depth: int) -> Index:
        if depth == 0:
            leaf = self.index_leaf(level)
            return Index(leaf.text if kind == "i32" else f"{kind}({leaf.text})", leaf.most)
        left, right = self.index_tree(kind, level, depth - 1), self.index_tree(kind, level, 0)
        a, b, most, k = left.text, right.text, left.most, self.dice.choice([1, 2, 3, 4, 5, 8, 16, 17])
        forms = [(f"({a} + {b})", most + right.most), (f"({a} + {k})", most + k), (f"({a} * {k})", most * k),
                 (f"({a} * {k} + {b})", most * k + right.most), (f"({most} - {a})", most), (f"({a} / {k})", most // k),
                 (f"({a} % {k})", k - 1), (f"({a} & {k})", k), (f"({a} >> {k % 4})", most >> k % 4),
                 (f"({a} ^ {k})", most + k), (f"({a} | {k})", most + k), (f"({a} % {kind}(args.step))", 15),
                 (f"({a} / {kind}(args.step))", most), (f"({a} * {kind}(args.step))", most * 16),
                 (f"std::min<{kind}>({a}, {b})", min(most, right.most)),
                 (f"std::max<{kind}>({a}, {b})", max(most, right.most))]
        if kind.startswith("i"):
            forms += [(f"std::max<{kind}>({a} - {b}, 0)", most), (f"(({a} - {k}) / 4 + {k})", most + k),
                      (f"(({a} - {k}) % 4 + 3)", 6), (f"((({a} - {k}) >> 1) + {k})", most + k)]
        if "wrapping" in self.features:
            forms += 2 * [(f"{kind}(u32({a}) + args.minus_one + 1U)", most), (f"{kind}(u8({a} + {256 - k}))", 255),
                          (f"{kind}((u32({a}) - {k}U) % 61U)", 60), (f"{kind}(i8({a} + {128 - k}) + 128)", 255),
                          (f"{kind}({most}U + u32({a}) * args.minus_one)", most),
                          (f"{kind}(u64(u32({a}) - {k}U) >> 26)", 63)]
        return Index(*self.dice.choice(forms))

    def any_index(self, level: Level) -> Index:
        depth = self.dice.choice([0, 1, 1, 2, 3] if "arithmetic" in self.features else [0, 0, 1])
        return self.index_tree(self.dice.choice(["i32", "i32", "i32", "u32", "u64", "i64"]), level, depth)

    def index(self, count: int, level: Level) -> str:
        """An integer below `count`."""
        if self.chance(0.1):
            return str(self.dice.randrange(count))
        index = self.any_index(level)
        if index.most < count:
            return index.text
        mask = (1 << count.bit_length() - 1) - 1
        return self.dice.choice([f"({index.text} % {count})", f"({index.text} & {mask})",
                                 f"std::min<i32>({index.text}, {count - 1})"])

    def up_to(self, level: Level) -> Level:
        return level if self.chance(0.7) else Level(self.dice.randint(0, level))

    def element(self, variable: Variable, level: Level) -> str:
        return f"{variable.name}[{self.index(variable.length, self.up_to(level))}]" if variable.length \
            else variable.name

    def own_places(self) -> list[tuple[str, str]]:
        """The cells of global and group memory that no other item touches, with their types."""
        names = ["out", "alias"] if "aliases" in self.features else ["out"]
        places = [(f"{name}[{self.dice.choice(self.row)}]", self.out_type) for name in names]
        return places + 2 * [(f"{name}[{self.dice.choice(access.own)}]", self.shared[name])
                             for name, access in self.access.items() if access.own]

    def leaf(self, kind: str, level: Level, may_nest: bool = True) -> str:
        places = [(each.name, each.type, each.length) for each in self.variables if each.level <= level]
        places += [("in", self.in_type, INPUTS)]
        places += 3 * [(name, self.shared[name], self.cells) for name in self.access if self.access[name] == Access()]
        if "table" in self.features:
            places += [("args.table", "u32", TABLE)]
        if level == Level.ITEM:
            places += [(text, source, 0) for text, source in [*self.own_places(), ("in[id]", self.in_type)]]
        text, source, length = self.dice.choice(places)
        if length and may_nest:
            text += f"[{self.index(length, self.up_to(level))}]"
        elif length:
            text += f"[{self.dice.choice([each for each in self.indices if each.level <= level]).text} % {length}]"
        # Without the sign, GCC takes `(u32(i32(in[size])) < 1)` for a cast to a function type, and refuses it.
        return converted(f"{source}(+{text})" if "[" in text else text, source, kind)

    def integer(self, kind: str, level: Level, depth: int) -> str:
        if depth == 0:
            if self.chance(0.2):
                return f"{kind}({self.any_index(level).text})"
            return self.leaf(kind, level)
        a, b = self.integer(kind, level, depth - 1), self.integer(kind, self.up_to(level), self.dice.randrange(depth))
        # Arithmetic that may overflow is unsigned.
        wide, k = "u64" if kind.endswith("64") else "u32", self.dice.randrange(1, 8)
        forms = [f"{wide}({a}) {operator} {wide}({b})" for operator in "++-*^"]
        forms += [f"{wide}({a}) * {2 * k + 1}U + {wide}({b})", f"{a} >> {k}", f"{wide}({a}) << ({b} & 7)",
                  f"{a} / {k + 1}", f"({a} >> ({b} & 7)) ^ {k}", f"std::{self.dice.choice(['min', 'max'])}({a}, {b})",
                  f"{self.condition(level)} ? {a} : {b}"]
        if "calls" in self.features:
            forms += [f"test::mixed(u32({a}), u32({b}))"]
        return f"{kind}({self.dice.choice(forms)})"

    def real(self, kind: str, level: Level, depth: int) -> str:
        """At a depth of 2 it is still far from overflow."""
        if depth == 0:
            return self.leaf(kind, level)
        a, b = self.real(kind, level, depth - 1), self.real(kind, self.up_to(level), self.dice.randrange(depth))
        return self.dice.choice([f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} * {kind}(0.37) + {b})",
                                 f"({a} / (std::abs({b}) + 1))", f"std::sqrt(std::abs({a}))", f"std::min({a}, {b})",
                                 f"({self.condition(level)} ? {a} : {b})"])

    def value(self, kind: str, level: Level) -> str:
        depth = self.dice.choice([0, 1, 1, 2])
        if kind == "bool":
            return self.condition(level)
        if kind not in FLOATS:
            return self.integer(kind, level, depth)
        if depth == 0:
            return f"({self.leaf(kind, level)} + {self.leaf(kind, level)}) * {kind}(0.47)"
        return f"test::bounded({self.real(kind, level, depth)})"

    def guard(self) -> str:
        """A test of the item's position, of the sort that lets a compiler narrow the loop over the items."""
        index = self.dice.choice([each for each in self.indices if each.level == Level.ITEM])
        bound = self.dice.choice([str(self.dice.randint(0, index.most + 1)), self.any_index(Level.GROUP).text,
                                  "args.limit" if index.text == "id" else "args.part", "(args.few - 3)"])
        kind = self.dice.choice(["i32", "i32", "i32", "u32", "i64", "u64"])
        left, right, k = f"{kind}({index.text})", f"{kind}({bound})", self.dice.randint(1, 9)
        operator = self.dice.choice(["<", "<", "<", "<=", ">", ">=", "==", "!="])
        return self.dice.choice([*4 * [f"{left} {operator} {right}"], f"{right} {operator} {left}", "me == 0",
                                 f"{left} {self.dice.choice('+-*')} {k} {operator} {right}", "me == size - 1",
                                 f"{right} - {left} {operator} {k}", f"{left} >= {k} && {left} < {right}",
                                 f"{left} % {k + 1} == 0", "id < args.limit"])

    def condition(self, level: Level) -> str:
        if self.chance(0.2):
            return f"({self.condition(level)} {self.dice.choice(['&&', '||'])} {self.condition(self.up_to(level))})"
        if level == Level.ITEM and self.chance(0.6):
            return f"({self.guard()})"
        if level == Level.WAVEFRONT and "wavefronts" in self.features and self.chance(0.5):
            return f"(wave.id() {self.dice.choice(['==', '==', '!=', '<'])} int({self.index(2, Level.GROUP)}))"
        if self.chance(0.5):
            index = self.any_index(level)
            return self.dice.choice([f"({index.text} % 2 == 0)", f"({index.text} <= {index.most // 2})"])
        kind = self.stored_type()
        return self.dice.choice([self.leaf("bool", level), f"({self.leaf(kind, level)} < {self.leaf(kind, level)})"])
