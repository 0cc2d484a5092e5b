"""Prints indices, extents and ranges."""

from __future__ import annotations

import gdb

from .printed import Line, Structure, in_parentheses, integers, plain_type, type_name


def components(coordinates: gdb.Value) -> str:
    return in_parentheses(integers(coordinates["values_"]))


def print_coordinates(value: gdb.Value) -> Line:
    return Line(type_name(value) + components(value))


def print_tiled_extent(value: gdb.Value) -> Line:
    text = f"{type_name(value)}{components(value)} in tiles of {in_parentheses(integers(value['tile_dim']))}"
    dynamic_bytes = int(value["dynamic_bytes_"])
    return Line(f"{text} with {dynamic_bytes} bytes of dynamic group memory" if dynamic_bytes else text)


def print_index_range(value: gdb.Value) -> Line:
    return Line(f"{type_name(value)} [{components(value['lower_'])}, {components(value['upper_'])})")


def print_tiled_index(value: gdb.Value) -> Line:
    present = {field.name for field in plain_type(value).fields()}
    names = [name for name in ("global", "local", "tile", "tile_origin", "tile_dim") if name in present]
    children = [(name, components(value[name])) for name in names]
    return Structure(type_name(value), lambda: children)
