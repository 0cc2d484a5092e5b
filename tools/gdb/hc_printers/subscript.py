"""`$hc_at`, which stands in for a subscript. The real one is inlined, and would wait and copy."""

from __future__ import annotations

import gdb

from .memory import Invalid, UnknownLayout
from .printed import in_parentheses, integers, plain_type, template_of, without_reference
from .views import VIEW_MEMBERS, elements_of


def components_of(arguments: tuple[gdb.Value, ...]) -> list[int]:
    components = []
    for argument in map(without_reference, arguments):
        kind = template_of(argument)
        if kind.endswith("::tiled_index"):
            components += integers(argument["global"]["values_"])
        else:
            components += integers(argument["values_"]) if kind.endswith("::index") else [int(argument)]
    return components


def element_at(owner: gdb.Value, position: list[int]) -> gdb.Value | str:
    if template_of(owner) not in VIEW_MEMBERS:
        raise gdb.GdbError(f"$hc_at: expected an array or an array_view, and got {plain_type(owner)}")
    elements = elements_of(owner)
    sizes = [each.size for each in elements.dimensions]
    if len(position) != len(sizes) or not all(0 <= at < size for at, size in zip(position, sizes)):
        raise gdb.GdbError(f"$hc_at: {in_parentheses(position)} is outside the extent {in_parentheses(sizes)}")
    return elements.at(elements.start + sum(each.offset_of(at) for each, at in zip(elements.dimensions, position)))


class Subscript(gdb.Function):  # type: ignore[misc]
    """Reads one element of an array or an array_view, and changes nothing.
    Usage: $hc_at(view, index) or $hc_at(view, row, column, ...)"""

    def __init__(self) -> None:
        super().__init__("hc_at")

    def invoke(self, *arguments: gdb.Value) -> gdb.Value | str:
        if not arguments:
            raise gdb.GdbError("$hc_at: expected an array or an array_view, and an index")
        try:
            return element_at(without_reference(arguments[0]), components_of(arguments[1:]))
        except Invalid as error:
            raise gdb.GdbError("$hc_at: the object is not constructed, or destroyed") from error
        except (UnknownLayout, gdb.error) as error:
            raise gdb.GdbError(f"$hc_at: {error}") from error
