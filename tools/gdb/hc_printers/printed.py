"""What a printer returns to gdb, and what all printers need of gdb's values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Union

import gdb

# gdb prints a child that is a string as it stands, without quotes.
Child = tuple[str, Union[gdb.Value, str]]


class Line:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class Structure(Line):
    """Prints as `text = {name = value, ...}`."""

    def __init__(self, text: str, children: Callable[[], Iterable[Child]]) -> None:
        super().__init__(text)
        self._children = children

    def children(self) -> Iterator[Child]:
        return iter(self._children())


class Array(Structure):
    """Prints as `text = {value, ...}`."""

    def display_hint(self) -> str:
        return "array"


def plain_type(value: gdb.Value) -> gdb.Type:
    return value.type.strip_typedefs().unqualified()


def without_reference(value: gdb.Value) -> gdb.Value:
    is_reference = plain_type(value).code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


def template_of(value: gdb.Value) -> str:
    """The name of its class without template arguments. A class inside a template keeps its whole name."""
    name: str = plain_type(value).tag or ""
    depth = 0
    for character in name[:-1]:
        depth += (character == "<") - (character == ">")
        if character == ">" and depth == 0:
            return name
    return name.partition("<")[0]


def type_name(value: gdb.Value) -> str:
    """Without the default layout of a view."""
    return str(plain_type(value).tag).replace(", hc::layout::row_major>", ">")


def integers(array: gdb.Value) -> list[int]:
    first, last = plain_type(array).range()
    return [int(array[at]) for at in range(first, last + 1)]


def in_parentheses(components: Iterable[int]) -> str:
    return "(" + ", ".join(map(str, components)) + ")"


def bases_of(value: gdb.Value) -> list[gdb.Value]:
    return [value[field] for field in plain_type(value).fields() if field.is_base_class]
