"""Registers hc's pretty-printers. Source this file in gdb; docs/gdb.md says when gdb does that by itself."""

import os
import sys


def load_hc_printers() -> None:
    # The folder may be a package manager's, or a source tree, so it gets no compiled files.
    settings = sys.path, sys.dont_write_bytecode
    sys.path = [os.path.dirname(os.path.realpath(__file__)), *sys.path]
    sys.dont_write_bytecode = True
    try:
        from hc_printers.lookup import register
    finally:
        sys.path, sys.dont_write_bytecode = settings
    register()


load_hc_printers()
