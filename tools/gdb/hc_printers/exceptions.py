"""Describes a thrown object from its run-time type information, as the Itanium C++ ABI lays that out."""

from __future__ import annotations

import gdb

from .memory import WORD, number, text

# The header of an exception lies before the object, and names its type.
TYPE_BEFORE_OBJECT = 14 * WORD

# These keep a pointer to their message after the pointer to their vtable.
TYPES_WITH_MESSAGE = ("St13runtime_error", "St11logic_error")


def mangled_name(type_info: int) -> str:
    # A star marks a type with internal linkage.
    return text(number(type_info + WORD)).lstrip("*")


def bases_of(type_info: int) -> list[tuple[int, int]]:
    """The type and the offset of each direct base that is not virtual."""
    kind = mangled_name(number(number(type_info) - WORD))
    if "__si_class_type_info" in kind:
        return [(number(type_info + 2 * WORD), 0)]
    if "__vmi_class_type_info" not in kind:
        return []
    entries = (type_info + (3 + 2 * at) * WORD for at in range(number(type_info + 2 * WORD + 4, 4)))
    return [(number(entry), flags >> 8) for entry in entries if not (flags := number(entry + WORD)) & 1]


def message_of(type_info: int, thrown: int) -> str:
    if mangled_name(type_info) in TYPES_WITH_MESSAGE:
        return text(number(thrown + WORD))
    return next(filter(None, (message_of(base, thrown + offset) for base, offset in bases_of(type_info))), "")


def describe_exception(thrown: int) -> str:
    """Its type, and its message if it has a standard one."""
    type_info = number(thrown - TYPE_BEFORE_OBJECT)
    demangled: str = gdb.execute(f"demangle -l c++ -- _ZTS{mangled_name(type_info)}", to_string=True)
    name = demangled.strip().removeprefix("typeinfo name for ")
    message = message_of(type_info, thrown)
    return f'{name} "{message}"' if message else name
