"""Runs inside gdb, and checks each scene of a program, or the one of a core file. look.hpp has the notation."""

import itertools
import re
import subprocess
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

import gdb


def commands_after(source: Path, line: int) -> list[tuple[str, str]]:
    following = (text.strip() for text in source.read_text().splitlines()[line:])
    comment = " ".join(text[2:] for text in itertools.takewhile(lambda text: text.startswith("//"), following))
    return [(" ".join(command.split()), shown) for command, shown in re.findall(r"`([^`]+)`([^`]*)", comment)]


def output_of(command: str) -> str:
    try:
        return re.sub(r"^\$\d+ =", "", gdb.execute(command, to_string=True))
    except gdb.error as error:
        return f"error: {error}"


def problems_of_scene() -> Iterator[str]:
    caller = gdb.newest_frame().older()
    caller.select()
    place = caller.find_sal()
    commands = commands_after(Path(place.symtab.fullname()), place.line)
    if not commands:
        yield f"line {place.line}: no commands follow"
    for command, shown in commands:
        printed = " ".join(output_of(command).split())
        if not re.fullmatch("[^{}]*".join(map(re.escape, " ".join(shown.split()).split("*"))), printed):
            yield f"line {place.line}: {command}\n  expected {' '.join(shown.split())}\n  printed  {printed}"


def problems_in_core() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        gdb.execute(f"generate-core-file {folder}/core", to_string=True)
        trust = f"set auto-load safe-path {gdb.parameter('auto-load safe-path')}"
        files = [gdb.current_progspace().filename, f"{folder}/core"]
        command = [str(Path("/proc/self/exe").resolve()), "-nx", "-batch", "-iex", trust, "-x", SCRIPT, *files]
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        yield f"in a core file:\n{ended.stdout}{ended.stderr}"


def problems_of_program() -> Iterator[str]:
    stops = [gdb.Breakpoint(name, internal=True) for name in ("look", "look_in_core_too")]
    for stop in stops:
        stop.silent = True
    gdb.execute("run")
    while gdb.selected_inferior().pid:
        function = gdb.newest_frame().name()
        if not str(function).startswith("look"):
            yield "the program stopped in " + gdb.execute("backtrace", to_string=True)
            return
        yield from problems_of_scene()
        if "core" in function:
            yield from problems_in_core()
        gdb.execute("continue")
    if gdb.convenience_variable("_exitcode") != 0 or not any(stop.hit_count for stop in stops):
        yield "the program failed, or showed no scene"


def main() -> None:
    for setting in "may-call-functions off", "print thread-events off", "width 0", "confirm off":
        gdb.execute(f"set {setting}")
    # gdb ends with success after an exception in a script.
    try:
        problems = list(problems_of_scene() if gdb.selected_inferior().pid else problems_of_program())
    except Exception:
        problems = [traceback.format_exc()]
    print("\n".join(problems))
    gdb.execute(f"quit {int(bool(problems))}")


SCRIPT = __file__
main()
