"""Prints collections, their views and their rows."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

import gdb

from .elements import Dimension, Elements, whereabouts
from .memory import layout, member, require, vector_items
from .printed import Child, Line, Structure, bases_of, plain_type, type_name
from .storage import Storage
from .views import LAST_UNTRACKED


def field_of(holder: gdb.Value) -> gdb.Type:
    """The type that HC_SOA has declared for the field of a `cell` or a `block_view`."""
    return plain_type(holder).template_argument(0).strip_typedefs()


def name_of(holder: gdb.Value) -> str:
    return str(field_of(holder).tag).rpartition("::")[2].removesuffix("_hc_field")


def element_of(cell: gdb.Value) -> gdb.Type:
    return plain_type(cell["first"]).target().unqualified()


def dimensions_of(cell: gdb.Value, rows: int) -> list[Dimension]:
    """None for a scalar, one for a column, and for a matrix a second one with its components."""
    element_bytes = element_of(cell).sizeof
    kind = next(base.type for base in field_of(cell).fields() if base.is_base_class).strip_typedefs()
    if kind.tag.startswith("hc::detail::soa::plain_field<"):
        return [] if str(kind.template_argument(1)).endswith("scalar") else [Dimension(rows, element_bytes)]
    shape = re.findall(r", (\d+)", str(kind.template_argument(0).strip_typedefs()))
    components = Dimension(int(shape[0]) * int(shape[1]), int(cell["stride_"]) * element_bytes)
    return [Dimension(rows, element_bytes), components]


def places_of(column_set: int, count: int) -> list[tuple[int, Storage | None]]:
    """The start and the storage of each field of a tracked view."""
    fields = column_set - layout("column_set.epoch") + layout("column_set.fields_")
    places = vector_items(fields, layout("sizeof place"))
    require(len(places) == count)
    storage_of = functools.lru_cache(maxsize=None)(lambda record: Storage(record) if record else None)
    return [(member(place, "place.offset"), storage_of(member(place, "place.storage"))) for place in places]


def print_fields(name: str, view: gdb.Value) -> Line:
    parts = view["hc_parts_"]
    rows, column_set, cells = int(parts["rows_"]), int(parts["set_"]), bases_of(parts["cells_"])
    require(rows >= 0)
    if column_set > LAST_UNTRACKED:
        places = places_of(column_set, len(cells))
    else:
        places = [(int(cell["first"]), None) for cell in cells]
    # A view with no memory has no scalars.
    fields = {
        name_of(cell): Elements(element_of(cell), dimensions_of(cell, rows), start, storage)
        for cell, (start, storage) in zip(cells, places)
        if start or storage or rows
    }
    blocks = [(name_of(block), block["value"]) for block in bases_of(view["hc_blocks_"])]
    where = whereabouts(list(fields.values()))

    def children() -> Iterator[Child]:
        if where.is_worth_listing:
            yield from ((field, elements.whole()) for field, elements in fields.items())
        yield from blocks

    has_rows = not blocks or any(dimensions_of(cell, rows) for cell in cells)
    size = f" of {rows} row{'' if rows == 1 else 's'}" if has_rows else ""
    return Structure(f"{name}{size}, {where.text}" if cells else name, children)


def print_soa_view(value: gdb.Value) -> Line:
    return print_fields(type_name(value), value)


def print_collection(value: gdb.Value) -> Line:
    return print_fields(type_name(value), value["view_"])


def print_row(value: gdb.Value) -> Line:
    fields = {
        name_of(cell): Elements(element_of(cell), dimensions_of(cell, 1)[1:], int(cell["first"]), None)
        for cell in bases_of(value["hc_parts_"])
    }
    return Structure(type_name(value), lambda: ((name, elements.whole()) for name, elements in fields.items()))
