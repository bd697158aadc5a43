"""Runs a case in the app and in the clone, which must print and save the same."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from pypdf import PdfReader
from pypdf.generic import StreamObject

from scripts.bundle.places import ROOT, copy_folder

from .cases import Case

_FILES = Path(__file__).parent / "files"
_SECONDS = 600


class Outcome(NamedTuple):
    status: int
    printed: str
    messages: str
    files: dict[str, bytes]


def faults(case: Case, app: list[str], folder: Path) -> list[str]:
    """`app` is the start of a command line."""
    clone = [sys.executable] + [str(ROOT / "main.py")] * (case.words[0] != "-P")
    ours = _outcome(case, app, folder / "app", {})
    theirs = _outcome(case, clone, folder / "clone", {"PYTHONPATH": str(ROOT)})
    if ours.status != case.status:
        return [f"It ended with {ours.status}.", *ours.messages.splitlines()[-20:]]
    said = ours.printed + ours.messages
    found = [f"It never said {words!r}: {said}" for words in case.says if words not in said]
    found += [f"It did not save {name}." for name in case.saves if not ours.files.get(name)]
    if (ours.status, ours.printed) != (theirs.status, theirs.printed):
        found += [f"It printed: {ours.printed}", f"The clone: {theirs.printed}{theirs.messages}"]
    differing = (name for name in case.saves if ours.files.get(name) != theirs.files.get(name))
    return found + [f"Its {name} is not the clone's." for name in differing]


def _outcome(case: Case, program: list[str], folder: Path, variables: dict[str, str]) -> Outcome:
    copy_folder(_FILES, folder)
    done = subprocess.run(
        [*program, *case.words],
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
        check=False,
    )
    saved = (folder / name for name in case.saves if (folder / name).exists())
    files = {file.name: _contents(file) for file in saved}
    printed = re.sub(case.varies, "", done.stdout)
    return Outcome(done.returncode, printed, done.stderr, files)


def _contents(file: Path) -> bytes:
    """A PDF's metadata holds the time, and the order of its fonts depends on where they lie."""
    if file.suffix != ".pdf":
        return file.read_bytes()
    reader = PdfReader(file)
    objects = map(reader.get_object, reader.xref[0])
    streams = (
        it for it in objects if isinstance(it, StreamObject) and it.get("/Type") != "/Metadata"
    )
    pages = [page["/Contents"].get_data() for page in reader.pages]
    return b"".join((*pages, *sorted(it.get_data() for it in streams)))
