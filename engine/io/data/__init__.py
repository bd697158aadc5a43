"""Data files: reward tables, logs and summaries, as text or workbooks. See docs/data-files.md."""

from .cells import Cells
from .delimited import cells_of_text
from .files import SUFFIXES, linked, read_cells
from .options import OWN_ARM, ROLES, DataError, DataOptions
from .reading import Reading, interpret

__all__ = [
    "OWN_ARM",
    "ROLES",
    "SUFFIXES",
    "Cells",
    "DataError",
    "DataOptions",
    "Reading",
    "cells_of_text",
    "interpret",
    "linked",
    "read_cells",
]
