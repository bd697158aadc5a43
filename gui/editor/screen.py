"""The Bandit screen's layout, and the way from an edit to the scenario."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.bandits.bandit import Spec

from ..kit.canvas import Card
from ..kit.controls import Button, Tabs
from ..kit.layout import ACROSS, DOWN, Bar, Stack, arrange
from ..kit.screen import Screen, whole
from ..session import Session
from . import edits
from .form import Form
from .graph import Graph
from .preview import Preview
from .verdict import Verdict

_LEAST_EMS_FOR_TWO_COLUMNS = 54
_PATIENCE_SECONDS, _POLL_MILLISECONDS = 0.025, 16


class EditorScreen(Screen):
    drafted = Signal()
    """The keys changed, whether or not they give a bandit."""
    wants_import = Signal()

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Bandit")
        self.session, self.editor = session, session.editor
        self._source: int | None = None
        self._shown: tuple[object, ...] = ()
        self.form = Form(self)
        command = self.new_command
        self.commands = {
            "Editing": {
                "undo": command(
                    "Undo", "Ctrl+Z", lambda: self._apply(self.editor.undo), repeats=True
                ),
                "redo": command(
                    "Redo",
                    "Ctrl+Shift+Z Ctrl+Y",
                    lambda: self._apply(self.editor.redo),
                    "Ctrl+Y",
                    True,
                ),
                "copy": command("Copy cells", "Ctrl+C", self.form.copy),
                "paste": command("Paste cells, or a whole table", "Ctrl+V", self.form.paste),
            }
        }
        self._build()
        on = self.performing
        self.form.edited.connect(on(self.change))
        self.graph.dragged.connect(on(self.change))
        self.kinds.chosen.connect(on(self._choose_kind))
        self.verdict.source_chosen.connect(on(self._choose_source))
        self.timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self.timer.timeout.connect(self._poll)

    def change(self, spec: Spec, continuing: bool = False) -> None:
        self._apply(lambda: self.editor.change(spec, continuing))

    def collect(self, patience: float | None) -> None:
        """Pass the edited bandit on, if it is ready."""
        if bandit := self.editor.collect(patience):
            self.revised.emit(replace(self.session.stage.scenario, bandit=bandit))

    def refresh(self) -> None:
        editor, stage = self.editor, self.session.stage
        previewing = self.isVisible() and self.preview.follow(stage.scenario)
        if not (previewing or editor.busy):
            self.timer.stop()
        elif not self.timer.isActive():
            self.timer.start()
        if (
            not editor.past
            and not editor.future
            and self._shown
            and self._shown[0] is not editor.spec
        ):
            self._source = None  # another study was opened
        state = editor.spec, editor.error, editor.busy, stage.scenario, self._source
        if len(self._shown) and all(
            now is was for now, was in zip(state, self._shown, strict=True)
        ):
            return
        self._shown = state
        chosen = self._source is not None and self._source < stage.scenario.bandit.rules.arms
        source = self._source if chosen and self._source is not None else stage.truth.best[0]
        self.kinds.show_chosen(edits.KINDS.index(edits.kind_of(editor.spec)))
        self.form.show_spec(editor.spec, editor.error, stage.truth.means)
        self.graph.show_bandit(editor.spec, stage.scenario.bandit, source)
        self.verdict.show_truth(
            stage.scenario, stage.run, stage.truth, source, editor.error is not None, editor.busy
        )
        self._left.box.setStretchFactor(self.form, min(round(self.form.wanted_ems), 22))
        self._right.box.setStretchFactor(self.verdict, min(round(self.verdict.wanted_ems), 40))
        self._left.box.setStretchFactor(self._picture, 22 if self.graph.has_picture else 4)
        self._undo.setEnabled(bool(editor.past))
        self._redo.setEnabled(bool(editor.future))

    def target(self, name: str | int) -> tuple[QWidget, QRect] | None:
        parts = {
            "graph": self.graph,
            "sheet": self.form,
            "verdict": self.verdict,
            "preview": self.preview,
        }
        return whole(parts.get(str(name)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._right.setVisible(self.width() >= self.look.px(_LEAST_EMS_FOR_TWO_COLUMNS))

    def _poll(self) -> None:
        self.collect(0)
        self.refresh()

    def _apply(self, change: Callable[[], None]) -> None:
        change()
        self.collect(_PATIENCE_SECONDS)
        self.drafted.emit()

    def _choose_kind(self, index: int) -> None:
        spec, kind = self.editor.spec, edits.KINDS[index]
        if kind != edits.kind_of(spec):
            # Coming back to a kind brings back its numbers, unless the arms have changed.
            earlier = (s for s in reversed(self.editor.past) if edits.kind_of(s) == kind)
            same = next((s for s in earlier if edits.arm_names(s) == edits.arm_names(spec)), None)
            self.change(same or edits.as_kind(spec, kind, self.session.stage.truth.means))

    def _choose_source(self, arm: int | None) -> None:
        self._source = arm

    def _build(self) -> None:
        self.kinds, self.graph = Tabs(self, edits.KINDS), Graph(self)
        self._undo, self._redo = self.button("undo"), self.button("redo")
        files = (
            Button(self, "Import a table…", self.wants_import.emit),
            self.button("paste", "Paste"),
        )
        tools = Stack(self, ACROSS, self.kinds, None, margins=(0.3, 0.1))
        footer = Bar(self, self._undo, self._redo, None, *files, rule_above=True)
        picture = self._picture = Card(self)
        arrange(picture, DOWN, tools, (self.graph, 1))
        self.verdict = Verdict(self)
        self.preview = Preview(self, self.session.preview)
        left = self._left = Stack(self, DOWN, (picture, 22), self.form, gap=0.5)
        right = self._right = Stack(self, DOWN, self.verdict, (self.preview, 13), gap=0.5)
        for part in (left, right, picture, self.form, self.verdict, self.preview):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        body = Stack(self, ACROSS, (left, 51), (right, 49), gap=0.5, margins=(0.6, 0.55))
        arrange(self, DOWN, (body, 1), footer)
