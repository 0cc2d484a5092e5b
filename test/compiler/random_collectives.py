"""Random statements in which the items of a group or of a wavefront work together."""

import random
from collections.abc import Callable

from random_statements import Statements
from random_values import Access, Index, Level


class Collectives(Statements):
    """Each barrier chooses how every shared array may be used until the next, which rules out races."""

    def __init__(self, dice: random.Random, features: set[str]) -> None:
        super().__init__(dice, features)
        self.position = "t"  # The kernel's first parameter.
        self.sizes = ""  # The template arguments of a group algorithm, if the launch allows one.
        self.has_full_wavefronts = False
        # Each entry gives every item cells that no other item gets.
        self.layouts: list[tuple[str, ...]] = [
            ("me",), ("me",), ("me", "me + size"), ("size - 1 - me",), ("2 * me", "2 * me + 1"), ("me ^ 1",),
            ("(me + args.step) % size",), ("me + args.few",)]

    def any_access(self, name: str) -> Access:
        if "atomics" in self.features and self.shared[name] in ("u32", "i32", "u64") and self.chance(0.55):
            return Access(atomic=self.dice.choice(["add", "add", "min", "max", "xor"]))
        if self.access.get(name, Access()).own and self.chance(0.8):
            return Access()
        return Access(own=self.dice.choice(self.layouts))

    def barrier(self) -> None:
        self.wait({name: self.any_access(name) if self.chance(0.75) else self.access[name] for name in self.shared})
        for name in self.shared:
            if self.chance(0.7):
                self.use(name)

    def use(self, name: str = "") -> None:
        name = name or self.dice.choice(list(self.shared))
        access, kind = self.access[name], self.shared[name]
        cell = f"{name}[{self.index(self.cells, self.up_to(Level.ITEM))}]"
        if access.own:
            self.emit(f"{name}[{self.dice.choice(access.own)}] = {self.value(kind, Level.ITEM)};")
        elif access.atomic:
            scope = self.dice.choice(["group", "group", "accelerator"])
            self.emit(f"hc::atomic_ref<{kind}, hc::scope::{scope}>({cell})"
                      f".fetch_{access.atomic}({self.value(kind, Level.ITEM)}, std::memory_order_relaxed);")
        else:
            self.keep(cell, kind)

    def claim(self) -> tuple[str, dict[str, Access]]:
        """Takes a shared array out of the reach of random statements, and returns it with the access to restore."""
        name, access = self.dice.choice(list(self.shared)), self.access
        self.wait({each: access[each] for each in access if each != name})
        return name, {**access, name: Access()}

    def combined(self, name: str, first: str, second: str) -> str:
        kind = self.shared[name]
        return f"({first} + {second}) * {kind}(0.47)" if kind.startswith("f") else f"u64({first}) * 3 + u64({second})"

    def tree(self) -> None:
        name, access = self.claim()
        step, kind = self.name("step"), self.dice.choice(["int", "int", "u32"])
        halving = f"for ({kind} {step} = size / 2; {step} > 0; {step} {self.dice.choice(['/= 2', '>>= 1'])}) {{"
        doubling = f"for ({kind} {step} = 1; {step} < size; {step} *= 2) {{"
        opening, guard, mine, other = self.dice.choice([
            (halving, f"me < {step}", "me", f"me + {step}"),
            (doubling, f"me % (2 * {step}) == 0", "me", f"me + {step}"),
            (doubling, f"2 * {step} * me + {step} < size", f"2 * {step} * me", f"2 * {step} * me + {step}"),
            (doubling, f"(me ^ {step}) > me", "me", f"me ^ {step}")])
        with self.scope(opening, Level.GROUP):
            self.emit(f"if ({guard}) {name}[{mine}] = {self.combined(name, f'{name}[{mine}]', f'{name}[{other}]')};")
            self.wait(self.access)
        self.access = access
        self.keep(f"{name}[{self.dice.choice(['0', 'me'])}]", self.shared[name])

    def scan(self) -> None:
        name, access = self.claim()
        step = self.name("step")
        with self.scope(f"for (int {step} = 1; {step} < size; {step} <<= 1) {{", Level.GROUP):
            self.emit(f"{self.shared[name]} before;", f"if (me >= {step}) before = {name}[me - {step}];")
            self.wait(self.access)
            self.emit(f"if (me >= {step}) {name}[me] = {self.combined(name, f'{name}[me]', 'before')};")
            self.wait(self.access)
        self.access = access
        self.keep(f"{name}[me]", self.shared[name])

    def turns(self) -> None:
        """One item, or one wavefront, at a time has a shared array to itself."""
        name, access = self.claim()
        turn = self.name("turn")
        test, level, own = f"me == {turn}", Level.ITEM, ("0", "1", "args.few", f"{turn} + 1")
        if "wavefronts" in self.features:
            test, level, own = f"wave.id() == {turn}", Level.WAVEFRONT, 4 * ("wave.lane()",)
        with self.scope(f"for (int {turn} = 0; {turn} < {self.dice.randint(1, 4)}; ++{turn}) {{", Level.GROUP):
            self.exits = []
            self.indices.append(Index(turn, 3, Level.GROUP))
            with self.scope(f"if ({test}) {{", level):
                outside, self.access = self.access, {**self.access, name: Access(own=own)}
                self.block(2)
                self.use(name)
                self.access = outside
            self.wait(self.access)
        self.access = access
        self.use(name)

    def algorithm(self) -> None:
        kind = self.dice.choice(["u32", "u32", "u64", "u16"])
        first = f"{self.position}, {self.value(kind, Level.ITEM)}"
        operation = self.dice.choice(["", ", std::bit_xor<>()", ", [](auto a, auto b) { return std::max(a, b); }"])
        text, level = self.dice.choice([
            (f"group_reduce<{self.sizes}>({first}{operation})", Level.GROUP),
            (f"group_inclusive_scan<{self.sizes}>({first}{operation})", Level.ITEM),
            (f"group_exclusive_scan<{self.sizes}>({first}, 7{operation})", Level.ITEM),
            (f"group_broadcast({first}, int({self.index(256, Level.GROUP)}) % size)", Level.GROUP)])
        self.keep(self.named(f"hc::{text}"), kind, level)

    def library_call(self) -> None:
        function = self.dice.choice(["rotated", "rotated_out_of_line"])
        self.keep(self.named(f"test::{function}({self.position}, me, size, {self.value('u32', Level.ITEM)})"), "u32")

    def named(self, text: str) -> str:
        name = self.name("c")
        self.emit(f"const auto {name} = {text};")
        return name

    def shuffle(self) -> None:
        kind = self.dice.choice([*self.types, "u64", "test::record"])
        mine = self.named(f"test::record{{{self.value('u32', Level.ITEM)}, 1, i8(me)}}" if "record" in kind
                          else f"{kind}({self.value(kind, Level.ITEM)})")
        way = self.dice.choice(["", "_up", "_down", "_xor"])
        operand = self.named(self.dice.choice([str(1 << self.dice.randrange(6)), "0" if not way else "1",
                                               f"int({self.index(70, self.up_to(Level.ITEM))})"]))
        width = self.dice.choice(["", "", "", "1", "4", "16", "32", "wave.size()", "2 << args.few % 4"])
        result = self.named(f"wave.shuffle{way}({mine}, {operand}{width and ', ' + width})")
        if not self.has_full_wavefronts:
            # The value of a missing lane is unspecified, so it is dropped.
            source = f"test::source_lane{way}(wave.lane(), {operand}, {width or 'wave.size()'})"
            is_there = f"wave.ballot(true) >> {source} & 1" if self.features & {"edges", "returns"} \
                else f"me - wave.lane() + {source} < size"
            result = self.named(f"({is_there}) ? {result} : {mine}")
        if "record" in kind:
            self.observe(f"{result}.key + {result}.tag")
        else:
            self.keep(result, kind)

    def butterfly(self) -> None:
        total, step = self.name("total"), self.name("step")
        self.emit(f"u32 {total} = {self.value('u32', Level.ITEM)};",
                  f"for (int {step} = wave.size() / 2; {step} > 0; {step} /= 2)",
                  f"  {total} += wave.shuffle_{self.dice.choice(['xor', 'down', 'up'])}({total}, {step});")
        self.keep(total, "u32")

    def vote(self) -> None:
        condition = self.condition(self.up_to(Level.ITEM))
        if self.depth < 4 and self.chance(0.4):
            with self.scope(f"if (wave.{self.dice.choice(['any', 'all'])}({condition})) {{", Level.WAVEFRONT):
                self.block(2)
        else:
            ballot = self.named(f"wave.ballot({condition})")
            self.keep(f"u32({ballot} % 1000003)", "u32", Level.WAVEFRONT)

    def wavefront_exchange(self) -> None:
        """A wavefront touches only its own part of `lanes`."""
        self.emit(f"lanes[me] += {self.value('u32', Level.ITEM)};", "wave.barrier();")
        self.keep(f"lanes[me - wave.lane() + int({self.index(64, Level.ITEM)}) % wave.size()]", "u32")
        self.emit("wave.barrier();")

    def choices(self) -> list[tuple[str, float, Callable[[], None]]]:
        choices = super().choices()
        if self.shared and len(self.access) == len(self.shared):
            choices += [("", 2, self.use)]
        if self.control == Level.GROUP and "barriers" in self.features:
            choices += [("", 6, self.barrier)]
            if self.shared:
                choices += [("patterns", 1, self.tree), ("patterns", 0.7, self.scan), ("patterns", 1, self.turns)]
            if self.sizes:
                choices += [("algorithms", 5, self.algorithm), ("", 1, self.library_call)]
        if self.control <= Level.WAVEFRONT and "wavefronts" in self.features:
            choices += [("", 4, self.shuffle), ("", 2, self.vote), ("", self.has_full_wavefronts, self.butterfly),
                        ("wavefront_barriers", 2, self.wavefront_exchange)]
        return choices
