"""Chooses the printer for a value."""

from __future__ import annotations

from collections.abc import Callable

import gdb
import gdb.printing

from . import futures, indices, soa, views
from .memory import Invalid, UnknownLayout, layouts_in
from .printed import Line, template_of, type_name, without_reference
from .subscript import Subscript

PRINTERS: dict[str, Callable[[gdb.Value], Line]] = {
    "hc::index": indices.print_coordinates,
    "hc::extent": indices.print_coordinates,
    "hc::tiled_extent": indices.print_tiled_extent,
    "hc::static_tiled_extent": indices.print_tiled_extent,
    "hc::tiled_index": indices.print_tiled_index,
    "hc::index_range": indices.print_index_range,
    "hc::collection": soa.print_collection,
    "hc::soa::view": soa.print_soa_view,
    "hc::soa::row_reference": soa.print_row,
    "hc::completion_future": futures.print_future,
    "hc::future": futures.print_future,
    "Concurrency::index": indices.print_coordinates,
    "Concurrency::extent": indices.print_coordinates,
    "Concurrency::tiled_extent": indices.print_coordinates,
    "Concurrency::tiled_index": indices.print_tiled_index,
    **dict.fromkeys(views.VIEW_MEMBERS, views.print_elements),
}


class Lookup:
    """`info pretty-printer` lists it, and `disable pretty-printer global hc` turns it off."""

    name = "hc"
    enabled = True

    def __call__(self, value: gdb.Value) -> Line | None:
        try:
            value = without_reference(value)
            printer = PRINTERS.get(template_of(value))
            return print_if_valid(printer, value) if printer else None
        except RuntimeError:
            # A member is optimised out, or the debug information lacks a type. gdb then prints the members it has.
            return None


def print_if_valid(printer: Callable[[gdb.Value], Line], value: gdb.Value) -> Line:
    try:
        return printer(value)
    except Invalid:
        return Line(f"{type_name(value)} <not constructed, or destroyed>")
    except UnknownLayout as reason:
        return Line(f"{type_name(value)} <{reason}>")


def forget_layouts(_event: object) -> None:
    layouts_in.cache_clear()


def register() -> None:
    gdb.printing.register_pretty_printer(None, Lookup(), replace=True)
    Subscript()


gdb.events.new_objfile.connect(forget_layouts)
