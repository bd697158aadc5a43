"""A copy of unsaved work, which outlives a crash. Its lock shows whether its window is alive."""

import json
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLockFile

from engine.bandits.bandit import Spec
from engine.errors import InputError, located
from engine.reading.scenario import parse_study
from engine.study import Study
from engine.writing.document import plain_data
from engine.writing.saving import replacing
from engine.writing.text import text_of

_ARRAYS = ("probabilities", "lower", "upper", "means")


class Work(NamedTuple):
    study: Study
    panel: int
    draft: Spec | None
    """The editor's keys, if they do not give a bandit yet."""


class Recovery:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self._file)

    def keep(self, work: Work) -> None:
        study = work.study
        record = {
            "text": text_of(study, self._folder),
            "path": str(study.path or ""),
            "opened_as": study.text,
            "panel": work.panel,
            "draft": plain_data(work.draft),
        }
        with replacing(self._file) as draft:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
            draft.write_text(json.dumps(record, default=str), encoding="utf-8")

    def forget(self) -> None:
        if self._lock.isLocked():
            self.discard(self._file)
            self._lock.unlock()

    def discard(self, file: Path) -> None:
        with suppress(OSError):  # at worst, it is offered again
            file.unlink()

    def orphan(self) -> Path | None:
        """The newest copy whose window is gone."""
        files = sorted(self._folder.glob("*.json"), key=lambda file: -file.stat().st_mtime)
        return next((file for file in files if _lock_of(file).tryLock(0)), None)

    def read(self, file: Path) -> Work:
        with located(str(file)):
            try:
                record = json.loads(file.read_text("utf-8"))
                study, draft = parse_study(record["text"], self._folder), record["draft"]
                path = Path(record["path"]) if record["path"] else None
                study = replace(study, path=path, text=record["opened_as"])
                panel = range(len(study.panels))[record["panel"]]
                return Work(study, panel, draft and _with_arrays(draft))
            except (OSError, ValueError, LookupError, TypeError) as error:
                raise InputError(f"cannot be restored: {error}") from None


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only its owner's death makes it stale
    return lock


def _with_arrays(draft: Spec) -> Spec:
    keys = (*_ARRAYS, *(("rewards",) if draft["kind"] == "table" else ()))
    return draft | {key: np.array(draft[key], float) for key in keys if key in draft}
