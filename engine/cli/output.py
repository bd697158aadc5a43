"""Printing results."""

import errno
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..core.text_table import text_table
from ..errors import InputError
from ..io.atomic import why_unwritten
from ..study.study import Study

_BROKEN_PIPE = (errno.EPIPE, errno.EINVAL)  # as in `trace | head`; the second is Windows's


@contextmanager
def printing() -> Iterator[None]:
    """Turn a failure to print into an InputError. A closed pipe is not a failure."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        if error.errno not in _BROKEN_PIPE:
            raise InputError(f"the results cannot be printed: {why_unwritten(error)}") from None


@printing()
def print_readings(study: Study, as_json: bool) -> None:
    """Print how each data file was read."""
    for line in dict.fromkeys(panel.bandit.read_as for panel in study.panels):
        if line:
            print(f"Read as {line}.", file=sys.stderr if as_json else sys.stdout)


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    print(text_table(rows))
