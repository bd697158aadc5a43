"""Copies of unsaved work, which outlive a crash.

A window writes a file for each set of edits and for a lesson that is being written. It holds one
lock over them all while it is alive.
"""

import itertools
import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from PySide6.QtCore import QLockFile

from banditorium.engine import library
from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.errors import InputError, collect_errors, located
from banditorium.engine.io.atomic import replacing, why_unwritten
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.study import user_policies
from banditorium.engine.study.view_state import ViewState

from ..models.editor import EditorState
from ..models.kept_edits import Edits
from ..models.version import Version

if TYPE_CHECKING:
    from banditorium.engine.lessons.draft import Draft

Work: TypeAlias = "Edits | Draft"
_ARRAYS = ("probabilities", "lower", "upper", "means")


class Recovery:
    """This window's copies."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._owner = folder, secrets.token_hex(16)
        self._lock, self._numbers = _lock_of(folder, self._owner), itertools.count()
        self._files: dict[Work, Path] = {}

    def keep(self, wanted: Sequence[Work]) -> None:
        """Only these, from the oldest. No copy is deleted until all the new ones are written."""
        for edits in wanted:
            if edits not in self._files:
                self._files[edits] = self._write(edits)
        for edits in self._files.keys() - set(wanted):
            _delete(self._files.pop(edits))
        if not wanted:
            self._lock.unlock()

    def _write(self, work: Work) -> Path:
        record = _record_of(work, self.folder)
        file = self.folder / f"{self._owner}-{next(self._numbers):09}.json"
        with replacing(file) as draft:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(1000)  # another window may be looking for orphans
            draft.write_text(json.dumps(record, default=str), encoding="utf-8")
        return file


class Orphans:
    """The copies of the last window that crashed. No other window sees them until `release`."""

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        """From the oldest."""
        self._lock: QLockFile | None = None
        for file in sorted(_copies(folder), key=_modified, reverse=True):
            lock = _lock_of(folder, _owner_of(file))
            if lock.tryLock(0):
                # Listed again, as another window may have restored them meanwhile.
                self.files = [f for f in _copies(folder) if _owner_of(f) == _owner_of(file)]
                if self.files:
                    self._lock = lock
                    return
                lock.unlock()

    def read(self) -> tuple[dict[Path, Work], list[str]]:
        """Those that can be read, and what is wrong with each of the others."""
        found: dict[Path, Work] = {}
        problems: list[str] = []
        for file in self.files:
            with collect_errors(problems), located(f"The copy in {file} cannot be restored"):
                found[file] = _read(file)
        return found, problems

    def discard(self, files: Sequence[Path]) -> None:
        for file in files:
            _delete(file)
        self.files = [file for file in self.files if file not in files]
        if not self.files:
            self.release()

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()


def _copies(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))  # a hidden one is still being written


def _owner_of(file: Path) -> str:
    return file.stem.partition("-")[0]


def _modified(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except OSError:  # its window has just replaced it
        return 0


def _delete(file: Path) -> None:
    with suppress(OSError):  # at worst, it is offered again
        file.unlink()


def _lock_of(folder: Path, owner: str) -> QLockFile:
    lock = QLockFile(str(folder / f"{owner}.lock"))
    lock.setStaleLockTime(0)  # only its owner's death makes it stale
    return lock


def _record_of(work: Work, folder: Path) -> dict[str, Any]:
    if isinstance(work, Edits):
        return _record_of_edits(work, folder)
    from banditorium.engine.lessons.draft_record import record_of

    return record_of(work)


def _record_of_edits(edits: Edits, folder: Path) -> dict[str, Any]:
    from banditorium.engine.io.writing.document import plain_data
    from banditorium.engine.io.writing.text import text_of

    study, editor = edits.study, edits.editor
    record = {
        "text": text_of(user_policies.without(study), folder),
        "path": str(study.path or ""),
        "opened_as": study.text,
        "built_in": bool(study.built_in),
        "panel": edits.view_state.panel,
        "draft": plain_data(editor.spec) if editor.is_draft else None,
        "beat": edits.beat,
    }
    if any(panel.bandit.link for panel in study.panels):
        record["unlinked"] = text_of(user_policies.without(study).unlinked(), folder)
    return record


def _read(file: Path) -> Work:
    from banditorium.engine.lessons.draft_record import draft_of

    try:
        record = json.loads(file.read_text("utf-8"))
        if "lesson" in record:
            return draft_of(record, library.parse_lesson)
        return _edits_of(record, file.parent)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("it has been deleted") from None
    except OSError as error:
        raise InputError(why_unwritten(error)) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError("it is damaged") from None


def _edits_of(record: dict[str, Any], folder: Path) -> Edits:
    path = Path(record["path"]) if record["path"] else None
    try:
        study = parse_study(record["text"], folder)
    except InputError:  # a linked file may be gone
        study = parse_study(record.get("unlinked", record["text"]), folder)
    caption = "" if record.get("built_in") else study.caption  # it would outlast later edits
    study = replace(study, path=path, text=record["opened_as"], caption=caption)
    panel, moment = range(len(study.panels))[record["panel"]], study.moment
    view_state = (
        moment.view_state if moment else ViewState(panel=panel, policy=study.panels[panel].featured)
    )
    scenario, beat = study.panels[view_state.panel], record.get("beat")
    bandit = scenario.bandit
    editor = EditorState(bandit.spec())
    if draft := record["draft"]:
        past = (Version(editor.spec, scenario.beliefs, bandit),)
        editor = EditorState(_with_arrays(draft), past, is_draft=True)
    return Edits(
        study,
        None,
        editor,
        replace(view_state, screen="bandit"),
        study.plot_options,
        is_moment=moment is not None,
        beat=beat and int(beat),
        moment=moment,
    )


def _with_arrays(draft: Spec) -> Spec:
    keys = (*_ARRAYS, *(("rewards",) if draft.get("kind") == "table" else ()))
    arrays: Spec = {key: np.array(draft[key], float) for key in keys if key in draft}
    if "change" in draft:
        arrays["change"] = [*map(_with_arrays, draft["change"])]
    return draft | arrays
