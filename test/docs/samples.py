"""Writes the samples of the manual as source files, and prints their paths.

Usage: samples.py <root> <output folder> <the compiler's working folder>

A page gets a folder, with one source for each language and one for each whole
program. "Samples" in docs/contributing.md has the rules.
"""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from manual import CODE_SPAN, Block, Line, Page, read_manual

SURROUNDINGS = Path(__file__).resolve().parent / "surroundings"
FILE_SCOPE = re.compile(
    r"#|HC_[A-Z_]+[( ]|(namespace|struct|template|typedef|void) "
)
GIVEN = re.compile(r"<!-- given: (.*) -->")
COLUMN = re.compile(r"<!-- samples in column (\d+) -->")
PROGRAM_NAME = re.compile(r"// (\w+\.cpp)")


def unit_of(page: Page, block: Block) -> str | None:
    """The name of the source that a block goes into, if it is a sample."""
    if block.language in ("fortran", "f90"):
        is_program = block.holds("end program")
        return "samples.whole.F90" if is_program else "samples.F90"
    if block.language == "c":
        if block.holds("int main("):
            return "samples.whole.c"
        is_kernel = block.holds("HC_KERNEL(")
        return "samples.kernels.cpp" if is_kernel else "samples.c"
    if block.language not in ("cpp", "c++", "cxx"):
        return None
    name = PROGRAM_NAME.match(block.lines[0].text)
    if not block.holds("int main("):
        return "samples.whole.cpp" if name else "samples.cpp"
    if name:
        return name[1]
    raise SystemExit(
        f"{page.path}:{block.number}: a program starts with // <name>.cpp"
    )


def table_samples(page: Page) -> Iterator[Block]:
    """The code spans in the marked column of a table, as statements."""
    column = 0
    for line in page.prose:
        if mark := COLUMN.fullmatch(line.text):
            column = int(mark[1])
        elif line.text.startswith("#"):
            column = 0
        elif column and line.text.startswith("|"):
            cell = re.split(r"(?<!\\)\|", line.text)[column]
            spans = CODE_SPAN.findall(cell)
            code = " ".join(f"{{ {span}; }}" for span in spans)
            yield Block("cpp", line.number, "", [Line(line.number, code)])


def placed(lines: list[Line], origin: str) -> str:
    """The lines, such that a compiler reports them at their place."""
    return "".join(
        f'#line {line.number} "{origin}"\n{line.text}\n' for line in lines
    )


def fragment(block: Block, origin: str) -> str:
    """Its definitions, and then a function that holds its statements."""
    definitions: list[Line] = []
    statements: list[Line] = []
    part = statements
    for line in block.lines:
        if re.match(r"[^\s}]", line.text):
            part = definitions if FILE_SCOPE.match(line.text) else statements
        part.append(line)
    given = GIVEN.fullmatch(block.above)
    head = f"void sample_{block.number}({given[1] if given else 'void'}) {{"
    body = [Line(block.number - 1, head), *statements]
    return placed(definitions + body, origin) + "}\n"


def surroundings(page: Page, suffix: str, directive: str) -> str:
    names = (f"common{suffix}", f"{page.path.stem}{suffix}")
    return "".join(
        f'{directive} "{name}"\n'
        for name in names
        if (SURROUNDINGS / name).exists()
    )


def source(page: Page, unit: str, blocks: list[Block], origin: str) -> str:
    if not unit.startswith("samples.") or ".whole." in unit:
        return "".join(placed(block.lines, origin) for block in blocks)
    if unit == "samples.F90":
        text = f"module samples_of_{page.path.stem.replace('-', '_')}\n"
        text += surroundings(page, ".inc", "include") + "contains\n"
        for block in blocks:
            text += f"subroutine sample_{block.number}\n"
            text += placed(block.lines, origin) + "end subroutine\n"
        return text + "end module\n"
    head = {
        "samples.cpp": surroundings(page, ".hpp", "#include"),
        "samples.c": surroundings(page, ".h", "#include"),
        "samples.kernels.cpp": "#include <hc/kernel.h>\n",
    }[unit]
    return head + "".join(fragment(block, origin) for block in blocks)


def write_sources(root: Path, output: Path, working: Path) -> Iterator[Path]:
    for page in read_manual(root):
        units: dict[str, list[Block]] = defaultdict(list)
        for block in [*page.blocks, *table_samples(page)]:
            if unit := unit_of(page, block):
                units[unit].append(block)
        # Relative, so that checkouts in different folders share a ccache.
        origin = os.path.relpath(page.path, working)
        for unit, blocks in units.items():
            path = output / page.path.stem / unit
            text = source(page, unit, blocks, origin)
            if not path.exists() or path.read_text("utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, "utf-8")
            yield path


if __name__ == "__main__":
    print(*write_sources(*map(Path, sys.argv[1:])), sep=";", end="")
