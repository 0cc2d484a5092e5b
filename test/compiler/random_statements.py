"""Random statements and control flow of one item."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from random_values import INPUTS, LARGEST_TILE, Access, Index, Level, Values, Variable, converted


@dataclass(frozen=True)
class Exit:
    """A jump that is valid where the control flow has at most this level. Its target expects that access."""

    statement: str
    level: Level
    access: dict[str, Access] | None


class Statements(Values):
    """Writes lines of C++. Every block ends with the access to shared arrays that it began with."""

    def __init__(self, dice: random.Random, features: set[str]) -> None:
        super().__init__(dice, features)
        self.lines: list[str] = []
        self.control = Level.GROUP
        self.exits: list[Exit] = []
        self.barriers = [""]  # The ways to spell one.
        self.depth = 0
        self.names = 0
        self.budget = dice.choice([3, 5, 8, 12, 20])

    def emit(self, *lines: str) -> None:
        self.lines += ["  " * self.depth + line for line in lines]

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def wait(self, access: dict[str, Access]) -> None:
        assert self.control == Level.GROUP
        self.emit(self.dice.choice(self.barriers))
        self.access = access

    def restore(self, access: dict[str, Access]) -> None:
        if self.access != access:
            self.wait(access)

    def observe(self, text: str) -> None:
        self.emit(f"hash = hash * 31U + test::bits({text});")

    def observe_all(self, variables: list[Variable]) -> None:
        for each in variables:
            self.observe(self.element(each, Level.ITEM))

    @contextmanager
    def scope(self, opening: str, level: Level, closing: str = "}") -> Iterator[None]:
        control, exits, access = self.control, self.exits, self.access
        variables, indices = len(self.variables), len(self.indices)
        self.emit(opening)
        self.control = max(control, level)
        self.depth += 1
        yield
        self.observe_all(self.variables[variables:])
        self.restore(access)
        self.depth -= 1
        self.emit(closing)
        self.control, self.exits = control, exits
        del self.variables[variables:], self.indices[indices:]

    def inner_level(self) -> Level:
        levels = [Level.GROUP] * (3 if "barriers" in self.features else 1)
        levels += [Level.WAVEFRONT] * 2 * ("wavefronts" in self.features)
        levels += [Level.ITEM] * 3 * ("divergence" in self.features)
        return self.dice.choice(levels)

    def target(self, least: Level = Level.GROUP) -> tuple[str, str, Level]:
        """A place that may be assigned here, its type, and the highest level that its value may have."""
        if self.chance(0.35):
            return *self.dice.choice(self.own_places()), Level.ITEM
        variable = self.dice.choice([each for each in self.variables if each.level >= max(self.control, least)])
        if variable.name == "hash":
            self.emit("result[at] += hash;")
        return self.element(variable, variable.level), variable.type, variable.level

    def keep(self, text: str, kind: str, level: Level = Level.ITEM) -> None:
        place, target, _ = self.target(level)
        self.emit(f"{place} = {converted(text, kind, target)};")

    def assignment(self) -> None:
        place, kind, level = self.target()
        operator = self.dice.choice(["=", "+=", "^="]) if kind.startswith("u") else "="
        self.emit(f"{place} {operator} {self.value(kind, self.up_to(level))};")

    def scalar(self) -> None:
        kind, level = self.dice.choice(self.types), max(self.control, self.dice.choice([*Level, Level.ITEM]))
        name = self.name("v")
        self.emit(f"{kind} {name} = {self.value(kind, self.up_to(level))};")
        self.variables.append(Variable(name, kind, level))

    def named_index(self) -> None:
        level, name, count = self.up_to(Level.ITEM), self.name("n"), self.dice.choice([4, 64, 1000])
        self.emit(f"const int {name} = {self.index(count, level)};")
        self.indices.append(Index(name, count - 1, max(level, self.control)))

    def private_array(self) -> None:
        kind, length = self.dice.choice(self.types), self.dice.choice([2, 3, 4, 8, 16, 33])
        name, level = self.name("a"), max(self.control, self.up_to(Level.ITEM))
        if self.chance(0.5):
            self.emit(f"{kind} {name}[{length}] = {{{self.dice.choice(['', '', '1, 0'])}}};")
        else:
            self.indices.append(Index("cell", length - 1, Level.GROUP))
            self.emit(f"{kind} {name}[{length}];",
                      f"for (int cell = 0; cell < {length}; ++cell) {name}[cell] = {self.value(kind, level)};")
            self.indices.pop()
        array = Variable(name, kind, level, length)
        self.emit(f"{self.element(array, level)} = {self.value(kind, level)};")
        self.variables.append(array)

    def pointer(self) -> None:
        """Points into one of two private variables, which may be the same."""
        private = [each for each in self.variables if each.level == Level.ITEM]
        first = self.dice.choices(private, [1 + each.length for each in private])[0]
        second = self.dice.choice([each for each in private if each.type == first.type])
        name = self.name("p")
        self.emit(f"{first.type}* {name} = &{self.element(first, Level.ITEM)};")
        if self.chance(0.5):
            self.emit(f"if ({self.condition(self.inner_level())}) {name} = &{self.element(second, Level.ITEM)};")
        self.variables.append(Variable(f"(*{name})", first.type, Level.ITEM))

    def structure(self) -> None:
        name, members = self.name("r"), {"key": "u32", "weight": "f32", "tag": "i8"}
        first, second = (", ".join(self.value(kind, Level.ITEM) for kind in members.values()) for _ in range(2))
        self.emit(f"test::record {name}s[3] = {{{{{first}}}, {{{second}}}}};",
                  f"test::record {name} = {name}s[{self.index(3, self.up_to(Level.ITEM))}];")
        self.variables += [Variable(f"{name}.{member}", kind, Level.ITEM) for member, kind in members.items()]

    def division(self) -> None:
        kind, name = self.dice.choice(["u32", "i32", "u64", "i64", "u8"]), self.name("d")
        self.emit(f"const {kind} {name} = {kind}({self.index(5, self.up_to(Level.ITEM))});")
        test = self.dice.choice([f"{name} != 0", f"{name} * (me + 1) != 0 && {name} * u64(id + 1) > 0"])
        with self.scope(f"if ({test}) {{", Level.ITEM):
            self.keep(f"({self.value(kind, self.up_to(Level.ITEM))} {self.dice.choice('/%')} {name})", kind)

    def guarded_load(self) -> None:
        """The load would crash in the items that skip it."""
        name, index = self.name("g"), self.index(INPUTS, Level.ITEM)
        declaration, test, load = self.dice.choice([
            (f"u32 {name} = u32({index}) - {self.dice.randint(1, 20)}U", f"{name} < {INPUTS}U", f"in[{name}]"),
            (f"i32 {name} = {self.condition(Level.ITEM)} ? i32({index}) : -(1 << 30)", f"{name} >= 0", f"in[{name}]"),
            (f"i32 {name} = me + args.zero", f"{name} >= size", f"{self.in_type}(*args.nowhere)")])
        with self.scope(f"if (const {declaration}; {test}) {{", Level.ITEM):
            self.keep(load, self.in_type)

    def global_atomic(self) -> None:
        """Each operation has eight cells of its own, so the order of the items does not show."""
        number, operation = self.dice.choice(list(enumerate(["add", "min", "max", "or", "xor"])))
        cell = f"sums[{8 * number} + {self.index(8, self.up_to(Level.ITEM))}]"
        value, relaxed = self.value("u32", self.up_to(Level.ITEM)), "std::memory_order_relaxed"
        reference = "hc::atomic_ref<u32, hc::scope::accelerator>"
        self.emit(self.dice.choice([
            f"hc::atomic_fetch_{operation}(&{cell}, {value});",
            f"{reference}({cell}).fetch_{operation}({value}{self.dice.choice(['', ', ' + relaxed])});",
            "hc::atomic_fetch_add(&sums[41], test::mixed(hc::atomic_fetch_add(&sums[40], 1U), 1));",
            f"test::add_by_exchange(sums[42], {value});"]))

    def jump(self) -> None:
        way = self.dice.choice([each for each in self.exits if each.level >= self.control])
        level = min(way.level, self.dice.choice([way.level, self.inner_level()]))
        # Two conditions keep most items running, so that the code after a return is tested too.
        test = " && ".join(self.condition(level) for _ in range(1 if way.access is not None else 2))
        access = self.access
        with self.scope(f"if ({test}) {{", level):
            if way.access is not None:
                self.restore(way.access)
            self.emit(way.statement)
            self.access = access

    def branch(self) -> None:
        level, has_else = self.inner_level(), self.chance(0.35)
        with self.scope(f"if ({self.condition(level)}) {{", level):
            self.block()
        if has_else:
            with self.scope("else {", level):
                self.block()

    def switch(self) -> None:
        level = self.inner_level()
        with self.scope(f"switch ({self.index(5, level)}) {{", level):
            self.exits = [each for each in self.exits if each.statement != "break;"]
            for label in [*(f"case {case}" for case in self.dice.sample(range(4), self.dice.randint(2, 3))), "default"]:
                with self.scope(f"{label}: {{", level, self.dice.choice(["} break;", "} break;", "}"])):
                    self.block(1)

    def loop(self) -> None:
        level, name = self.inner_level(), self.name("j")
        bound, most = f"int({self.index(5, level)})", 5
        forms = [(f"for ({name} = 0; {name} < {bound}; ++{name}) {{", "}"),
                 (f"for ({name} = 0; {name} <= {bound}; {name} += 2) {{", "}"),
                 (f"for ({name} = {bound}; {name} > 0; --{name}) {{", "}"),
                 (f"for ({name} = {bound} + 1; {name} > 0; {name} /= 2) {{", "}"),
                 (f"for ({name} = 0; {name} < {self.dice.randint(2, 4)}; ++{name}) {{", "}"),
                 (f"while ({name}++ < 4 && {self.condition(level)}) {{", "}"),
                 ("do {", f"}} while (++{name} < {bound});")]
        opening, closing = self.dice.choice(forms)
        if level == Level.ITEM and self.chance(0.3):
            most = max(3 * self.size + 7, self.size + LARGEST_TILE)
            end = self.dice.choice(["3 * size", "2 * size + args.few", "size + args.part", "args.part"])
            opening, closing = f"for ({name} = me; {name} < {end}; {name} += size) {{", "}"
        self.emit(f"{self.dice.choice(['int', 'int', 'u32', 'i64'])} {name} = 0;")
        with self.scope(opening, level, closing):
            self.indices.append(Index(f"int({name})", most, self.control))
            self.exits = [each for each in self.exits if each.statement not in ("break;", "continue;")]
            onward = Exit("continue;", self.control, self.access)
            self.exits += [onward, replace(onward, statement="break;")]
            self.block()
            if "jumps" in self.features and self.chance(0.3):
                self.divergent_tail(onward)
        if self.chance(0.4):
            self.observe(name)

    def strided_loop(self) -> None:
        """Neighbouring items read neighbouring inputs, and each round starts far from the one before."""
        name, kind = self.name("j"), self.dice.choice(["int", "int", "u32", "i64", "u64", "i16"])
        start = self.dice.choice(["me", "me", "x", "me + args.few", "me - 3", "me + 256 * args.few",
                                  "(size - 1 - me) * -1 + size"])
        step = self.dice.choice(["128", "256", "512", "size + 128", "128 * args.step"])
        end = self.dice.choice(["args.part", "size", "1024", "1024 + args.few", "size + 512", "500 * args.few"])
        end = f"{kind}(std::min({end}, {INPUTS - 8}))"
        last = INPUTS - 4
        forms = [(f"{name} = {start}; {name} {order} {end}; {name} += {step}", f"{name} + 3") for order in ("<", "<=")]
        if kind in ("int", "i64"):
            forms += [(f"{name} = {last} - ({start}); {name} > {end}; {name} -= {step}", f"{last + 3} - {name}")]
        header, index = self.dice.choice(forms)
        self.emit(f"{kind} {name} = 0;")
        with self.scope(f"for ({header}) {{", Level.ITEM):
            self.exits = []
            self.observe(f"in[{index}]")
            if self.chance(0.5):
                self.block(1)
        if self.chance(0.4):
            self.observe(name)

    def divergent_tail(self, way: Exit) -> None:
        """After the last barrier of a loop's body, a function or the kernel, any item may leave early."""
        if way.access is not None:
            self.restore(way.access)
        with self.scope("{", Level.ITEM):
            self.exits = [replace(way, level=Level.ITEM)]
            self.jump()
            self.block(1)

    def call(self) -> None:
        name = self.name("f")
        attribute = self.dice.choice(["", "__attribute__((noinline)) ", "__attribute__((always_inline)) "])
        with self.scope(f"const auto {name} = [&](u32 {name}x) {attribute}{{", self.control, "};"):
            self.variables.append(Variable(f"{name}x", "u32", Level.ITEM))
            way = Exit("return;", self.control, self.access)
            self.exits = [way]
            self.block()
            if "jumps" in self.features and self.chance(0.3):
                self.divergent_tail(way)
        for _ in range(self.dice.randint(1, 2)):
            self.emit(f"{name}({self.value('u32', Level.ITEM)});")

    def choices(self) -> list[tuple[str, float, Callable[[], None]]]:
        """The statements that are valid here, each with the feature that it needs and its weight."""
        nesting = 1.0 if self.depth < 4 and self.budget > 0 else 0.0
        may_jump = any(each.level >= self.control for each in self.exits)
        return [("", 4, self.assignment), ("", 1, self.scalar), ("", 0.5, self.named_index),
                ("arrays", 1.5, self.private_array), ("pointers", 1, self.pointer), ("structs", 0.7, self.structure),
                ("divisions", 1, self.division), ("guarded_loads", 1, self.guarded_load),
                ("atomics", 1, self.global_atomic), ("jumps", may_jump * (0.7 + len(self.exits) // 2), self.jump),
                ("branches", 3 * nesting, self.branch), ("switches", nesting, self.switch),
                ("loops", 3 * nesting, self.loop), ("loops", 1.5 * nesting, self.strided_loop),
                ("calls", nesting, self.call)]

    def statement(self) -> None:
        self.budget -= 1
        choices = [each for each in self.choices() if not each[0] or each[0] in self.features]
        self.dice.choices(choices, [each[1] for each in choices])[0][2]()

    def block(self, most: int = 4) -> None:
        for _ in range(self.dice.randint(1, most)):
            self.statement()
