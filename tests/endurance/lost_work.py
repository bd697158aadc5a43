"""Whether any action has made an edit unrecoverable."""

import json
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache, cachedmethod
from PySide6.QtWidgets import QAbstractButton

from banditorium.engine.io.writing.text import text_of
from banditorium.engine.lessons.draft_record import record_of
from banditorium.engine.study import user_policies
from banditorium.gui.opening import edits_in_view


class Work(NamedTuple):
    content: tuple
    history: list
    """The editor's keys: the present ones, and those that can be undone or redone."""

    @classmethod
    def of(cls, study, editor):
        steps = [version.spec for version in (*editor.past, *editor.future)]
        return cls(content_of(study), [editor.spec, *steps])

    def is_in(self, other):
        return self.content == other.content and self.history_is_in(other)

    def history_is_in(self, other):
        return {*map(id, self.history)} <= {*map(id, other.history)}


def content_of(study):
    """Without titles, which change when a scenario leaves its lesson."""
    return tuple(replace(panel, title="") for panel in study.panels), study.sweeps


class Watcher:
    """Unsaved work that leaves the view must be kept whole, unless the user chose Discard."""

    def __init__(self, window, data, seen):
        """`seen` counts what was checked."""
        self.window, self.session, self._copies = window, window.session, data / "unsaved"
        self.seen, self._texts = seen, LRUCache(256)
        self._out_of_view, self._returned, self._dropped_drafts = [], [], []
        self._not_returned = []
        self._discarding, self._buttons = "", []
        self._lesson = None
        """The history of the lesson that was being written after the last action."""
        self._before(self.session.document, "open", self._study_replaced)
        self._before(self.session.kept, "exchange", self._brought_back)
        self._before(self.session.editor, "open", self._editor_reset)
        window.closing.connect(self._study_replaced)

    def before_action(self):
        self._discarding = ""
        buttons = self.window.banner.findChildren(QAbstractButton)
        for button in buttons:
            name = button.accessibleName()
            if name.startswith("Discard") and button not in self._buttons:
                button.pressed.connect(lambda name=name: setattr(self, "_discarding", name))
        self._buttons = buttons

    def check(self):
        session, is_open = self.session, self.window.isVisible()
        kept = [Work.of(edits.study, edits.editor) for edits in session.kept.sets if is_open]
        self._check_returned()
        lost = ["set aside" for work in self._out_of_view if not any(map(work.is_in, kept))]
        lost += ["brought back"] * len(self._not_returned)
        lost += ["a draft" for it in self._dropped_drafts if not any(map(it.history_is_in, kept))]
        self._out_of_view = [work for work in self._out_of_view if any(map(work.is_in, kept))]
        self._not_returned, self._dropped_drafts = [], []
        assert not lost or self._discarding.startswith("Discard all"), f"An edit was lost: {lost}"
        self._check_lesson(is_open)
        if is_open and not self.window.file_controller.tasks.busy:
            self._check_copies()

    def _check_returned(self):
        present = Work.of(self.session.study, self.session.editor)
        self._not_returned += [work for work in self._returned if not work.history_is_in(present)]
        self._returned = []

    def _check_lesson(self, is_open):
        is_written = is_open and self.session.progress.is_draft
        before, self._lesson = (
            self._lesson,
            self.window.writer.editor.history if is_written else None,
        )
        if before and before.unsaved:
            assert before is self._lesson or self._discarding, "A lesson's changes were lost"
            self.seen["lesson kept"] += 1

    def _check_copies(self):
        session = self.session
        studies = [edits.study for edits in session.kept.sets if edits.unsaved]
        studies += [edits_in_view(session).study] * session.unsaved
        wanted = Counter(self._with_text(study)[1] for study in studies)
        records = [json.loads(file.read_text("utf-8")) for file in self._copies.glob("*.json")]
        found = Counter(record["text"] for record in records if "lesson" not in record)
        if self._lesson and self._lesson.unsaved:
            copy = json.loads(json.dumps(record_of(self._lesson.with_file), default=str))
            assert any(copy.items() <= it.items() for it in records), "A lesson has no copy"
        assert not wanted - found, "An edit has no recovery copy"
        self.seen["recovery copies"] += len(studies)

    @cachedmethod(lambda self: self._texts, key=lambda self, study: id(study))
    def _with_text(self, study):
        """The study is kept with its text, so that no other can take its id."""
        return study, text_of(user_policies.without(study), self._copies)

    def _brought_back(self, edits, *_):
        coming = Work.of(self.session.study, edits.editor)  # that study has just been loaded
        self._returned = [work for work in self._out_of_view if work.is_in(coming)]
        self._out_of_view = [work for work in self._out_of_view if not work.is_in(coming)]
        self.seen["brought back"] += len(self._returned)

    def _study_replaced(self, *_):
        session = self.session
        self._check_returned()  # a file that was being read may open before the next check
        if session.unsaved and not self._discarding:
            self._out_of_view.append(Work.of(session.study, session.editor))
            self.seen["set aside"] += 1

    def _editor_reset(self, *_):
        editor = self.session.editor
        if (editor.busy or editor.error) and not self._discarding:
            self._dropped_drafts.append(Work.of(self.session.study, editor))

    @staticmethod
    def _before(owner, name, note):
        method = getattr(owner, name)

        def noted(*arguments):
            note(*arguments)
            method(*arguments)

        setattr(owner, name, noted)
