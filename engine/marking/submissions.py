"""Finds the files that a class has handed in."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..core import limits
from ..errors import InputError

_NOT_HANDED_IN = ("__MACOSX", "__pycache__", "site-packages")


def find_submissions(folder: Path) -> dict[str, Path]:
    """Each .py file under `folder`, by its path from there. Nothing is run."""
    if folder.is_file():
        raise InputError(f"{folder} is a file; give the folder that holds the submissions")
    found: dict[str, Path] = {}
    for name, path in _files(folder, (".py",)):
        found[name] = path
        limits.require_at_most(len(found), limits.SUBMISSIONS, "submissions")
    if not found:
        raise InputError(f"{folder}: there is no .py file in it. Unpack any archives first")
    return dict(sorted(found.items()))


def in_other_forms(folder: Path) -> list[str]:
    """The names of files that look like submissions, but cannot be played."""
    return sorted(name for name, _ in _files(folder, (".ipynb", ".py.txt", ".zip")))


def _files(folder: Path, endings: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    def refuse(error: OSError) -> None:
        # A student who is passed over in silence would get no mark.
        raise InputError(f"{error.filename}: the folder cannot be read: {error.strerror}")

    for place, folders, files in os.walk(folder.absolute(), onerror=refuse):
        folders[:] = [f for f in folders if not f.startswith(".") and f not in _NOT_HANDED_IN]
        for file in files:
            if file.lower().endswith(endings) and not file.startswith("._"):  # macOS adds those
                path = Path(place, file)
                name = os.fsencode(path.relative_to(folder.absolute()).as_posix())
                yield name.decode(errors="backslashreplace"), path
