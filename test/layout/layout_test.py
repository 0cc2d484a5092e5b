"""Dependencies point one way, and few files know a GPU's vendor. The rules are in layers.py."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from layers import BACK_END_FACTORIES, BACK_END_HEADER, RUNTIME_LAYERS, VENDOR_TESTS, may_use, runtime_layer

NM = os.environ["NM"]
OBJECT_LIST = os.environ["OBJECT_LIST"]
ROOT = Path(__file__).resolve().parents[2]
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text()
    for folder in ("include", "kernels", "runtime", "interop", "tools")
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".c", ".cpp", ".h", ".hpp")
}
INCLUDE_FOLDERS = ["include", "kernels", "runtime", "include/compat", "tools", "interop"] + [
    f"interop/{part.name}" for part in sorted((ROOT / "interop").iterdir())
]
VENDOR_TEST = re.compile(
    r"^\s*#\s*(?:el)?if(?:.*\\\n)*.*(?:__HIP|__CUDA|__NVCC|__AMDGCN|HC_\w*(?:AMD|NVIDIA))", re.M
)


def own_includes(source: str) -> list[str]:
    """The headers of this tree that it includes."""
    found = []
    for opening, name in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', SOURCES[source], re.M):
        folders = ([Path(source).parent.as_posix()] if opening == '"' else []) + INCLUDE_FOLDERS
        found += [path for folder in folders if (path := f"{folder}/{name}") in SOURCES][:1]
    return found


def symbols_of(path: str) -> list[tuple[str, str]]:
    """The type and the name of each global symbol of an object file."""
    listing = subprocess.run([NM, "--extern-only", "--demangle", path], check=True, capture_output=True, text=True)
    return re.findall(r"^[\da-f ]+ (\w) (.+)$", listing.stdout, re.M)


def calls_between_objects() -> set[tuple[str, str, str]]:
    """For each symbol that one source of the runtime takes from another: the user, the symbol and its source."""
    tables = {}
    for path in Path(OBJECT_LIST).read_text().splitlines():
        if name := re.search(r"(?:/runtime/CMakeFiles/\w+\.dir|__/runtime)/(?:\./)?(?!\./|__/)(.+\.cpp)\.o$", path):
            tables[f"runtime/{name[1]}"] = symbols_of(path)
    # A vtable is weak even where one object alone defines it. Inline functions are seen through their includes.
    defined_in = {
        symbol: source
        for source, table in tables.items()
        for kind, symbol in table
        if kind in "TDBRi" or symbol.startswith("vtable for") and kind != "U"
    }
    return {
        (source, symbol, defined_in[symbol])
        for source, table in tables.items()
        for kind, symbol in table
        if kind == "U" and symbol in defined_in
    }


class LayoutTest(unittest.TestCase):
    maxDiff = None

    def test_the_rule_refuses_upward_and_sideways_uses(self) -> None:
        self.assertIn("include/hc/array_view.hpp", own_includes("include/hc/array.hpp"))
        self.assertTrue(may_use("include/hc/array.hpp", "include/hc/future.hpp"))
        self.assertFalse(may_use("include/hc/future.hpp", "include/hc/array.hpp"))
        self.assertFalse(may_use("include/hc/future.hpp", "runtime/base/os.hpp"))
        self.assertFalse(may_use("runtime/future/node.cpp", "runtime/queue/queue.hpp"))
        self.assertFalse(may_use("runtime/queue/queue.cpp", "runtime/backends/hip/api.hpp"))
        self.assertFalse(may_use("runtime/backends/hip/monitor.cpp", "runtime/profile/profiler.hpp"))
        self.assertFalse(may_use("runtime/backends/hip/monitor.cpp", "runtime/backends/cpu/pieces.hpp"))

    def test_includes_point_one_way(self) -> None:
        edges = sorted((source, header) for source in SOURCES for header in own_includes(source))
        self.assertEqual([], [f"{source} includes {header}" for source, header in edges if not may_use(source, header)])

    def test_symbols_point_one_way(self) -> None:
        calls = calls_between_objects()
        callers = set(RUNTIME_LAYERS) - {"base", "debugger"}
        self.assertLessEqual(callers, {runtime_layer(user) for user, _, _ in calls})
        wrong = [
            f"{user} uses {symbol} of {source}"
            for user, symbol, source in sorted(calls)
            if not may_use(user, BACK_END_HEADER if re.match(BACK_END_FACTORIES, symbol) else source)
        ]
        self.assertEqual([], wrong)

    def test_few_files_know_the_vendor(self) -> None:
        asking = {source for source, text in SOURCES.items() if VENDOR_TEST.search(text)}
        for sources, reason in VENDOR_TESTS:
            excused = {source for source in asking if re.match(sources, source)}
            self.assertTrue(excused, f"this exception is no longer needed: {reason}")
            asking -= excused
        self.assertEqual([], sorted(asking))


if __name__ == "__main__":
    unittest.main()
