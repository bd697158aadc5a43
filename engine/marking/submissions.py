"""Finds the files that a class has handed in."""

import os
from pathlib import Path

from ..core import limits
from ..errors import InputError

_NOT_HANDED_IN = ("__MACOSX", "__pycache__", "site-packages")


def find_submissions(folder: Path) -> dict[str, Path]:
    """Each .py file under `folder`, by its path from there. Nothing is run."""

    def refuse(error: OSError) -> None:
        # A student who is passed over in silence would get no mark.
        raise InputError(f"{error.filename}: the folder cannot be read: {error.strerror}")

    if folder.is_file():
        raise InputError(f"{folder} is a file; give the folder that holds the submissions")
    found: dict[str, Path] = {}
    for place, folders, files in os.walk(folder.absolute(), onerror=refuse):
        folders[:] = [f for f in folders if not f.startswith(".") and f not in _NOT_HANDED_IN]
        for file in files:
            if file.lower().endswith(".py") and not file.startswith("._"):  # macOS adds those
                path = Path(place, file)
                name = os.fsencode(path.relative_to(folder.absolute()).as_posix())
                found[name.decode(errors="backslashreplace")] = path
        limits.require_at_most(len(found), limits.SUBMISSIONS, "submissions")
    if not found:
        raise InputError(f"{folder}: there is no .py file in it. Unpack any archives first")
    return dict(sorted(found.items()))
