"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError


def require_writable(path: Path) -> None:
    """To refuse before long work, not after it."""
    with _draft_of(path) as draft:
        draft.touch()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this gives. If all goes well, it then takes the place of `path`."""
    with _draft_of(path) as draft:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(os.path.realpath(path))


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    # Path.resolve raises on a link that leads to itself.
    draft = Path(os.path.realpath(path)).parent / f".{os.getpid()}-draft{path.suffix}"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot be written: it is not a file")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only")
        yield draft
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
