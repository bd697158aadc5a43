"""The Bandit screen's layout, and the way from an edit to the scenario."""

import operator
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.bandits.beliefs import Beliefs

from ...models.findings import Findings
from ...models.version import BuiltSpec
from ...session import Session
from ...signals import batch, defer
from ...widgets.canvas import Card
from ...widgets.controls import Button, Tabs
from ...widgets.floating_rows import TOP_BAR_EMS
from ...widgets.fonts import as_tooltip
from ...widgets.keys import Command
from ...widgets.layout import ACROSS, DOWN, Bar, Stack, arrange
from ...widgets.screen import Screen, whole
from ...widgets.scroll_area import ScrollArea
from . import edits
from .belief_controls import BeliefControls, BeliefEdit
from .belief_graph import BeliefGraph
from .belief_sheet_view import BeliefSheetView
from .change_graph import ChangeGraph
from .form import Form
from .graph import Graph
from .preview import Preview
from .twin_world import TwinWorld, describe
from .verdict import VerdictCard

_LEAST_EMS_FOR_TWO_COLUMNS, _LEAST_EMS_FOR_A_WIDE_SHEET, _MANY_ARMS = 54, 78, 7
_LEAST_SHARE_FOR_GRAPH, _LEAST_SHARE_FOR_PREVIEW, _EMS_WITHOUT_GRAPH = 0.4, 0.24, 5
_LEAST_GRAPH_EMS, _LEAST_FORM_EMS, _LEAST_PREVIEW_EMS = 16, 14, 9
_TABS_EMS, _CHANGES_EMS = 2, 5
_WAIT_SECONDS, _POLL_MILLISECONDS = 0.025, 16
_KIND_TITLES = {
    edits.BanditKind.TABLE: "Table",
    edits.BanditKind.BOUNDS: "Bounds",
    edits.BanditKind.FORMULA: "Formulas",
    edits.BanditKind.BERNOULLI: "Bernoulli",
    edits.BanditKind.GAUSSIAN: "Gaussian",
    edits.BanditKind.SAMPLES: "Samples",
    edits.BanditKind.SEQUENCE: "Sequence",
    edits.BanditKind.LINEAR: "Linear",
}


class EditorScreen(Screen):
    built = Signal()
    """The editor has a new bandit for the scenario."""
    wants_import = Signal()
    wants_roles = Signal()
    table_pasted = Signal(object)
    """Its text."""

    def __init__(self, parent: QWidget, session: Session, live: bool = True) -> None:
        """Unless it is `live`, it follows no model, and is for `freeze`."""
        super().__init__(parent, "Bandit")
        self.session, self.editor = session, session.editor
        self._scrolls = live
        self._shown: tuple[object, ...] = (None,)
        self._shows_rewards = False
        """Whether the graph of the rewards was chosen over that of a believed table."""
        self._shows_first_round = False
        """Whether it was chosen over that of the means over the rounds."""
        self.form = Form(self)
        self.commands = {"Editing": self._commands()}
        self._build()
        on = self.performing
        self.form.edited.connect(on(self._edit_form))
        self.form.table_pasted.connect(self.table_pasted)
        self.graph.dragged.connect(on(self._edit))
        self.change_graph.dragged.connect(on(self._edit))
        self._times.chosen.connect(self._choose_time)
        self.twin_world.made.connect(on(self._edit))
        self.twin_world.refused.connect(self.hinted)
        self.belief_graph.dragged.connect(on(self._believe))
        self.beliefs.asked.connect(on(self._edit_beliefs))
        self.verdict.believed.asked.connect(on(self._edit_beliefs))
        self._graphs.chosen.connect(self._choose_graph)
        self.kinds.chosen.connect(on(self._choose_kind))
        self.verdict.source_chosen.connect(on(self.editor.choose_source))
        self.timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self.timer.timeout.connect(self._poll)
        if live:
            self.follow(self.editor.changed, session.document.changed, session.stage.changed)

    def has_background_work(self) -> bool:
        """Its timer passes the new bandit on."""
        return self.editor.busy

    def freeze(self, page: int, findings: Findings | None) -> None:
        """For a slide: the bandit as it is now, with another screen's page and preview."""
        self.verdict.show_page(page)
        self.graph.hide_drag_hint()
        self.belief_graph.drag_hint = self.change_graph.drag_hint = False
        self._show()
        if findings:
            self.preview.show_findings(findings)
        self.footer.hide()
        self.form.tools.hide()

    def change(self, spec: Spec) -> None:
        """Take a whole table from elsewhere."""
        self._edit(spec)

    @batch()
    def collect(self, timeout: float | None) -> None:
        """Pass the edited bandit on, if it is ready."""
        if self.editor.collect(timeout):
            self.built.emit()

    def refresh(self) -> None:
        editor, stage = self.editor, self.session.stage
        shown = stage.scenario, stage.truth, self.session.study.sweeps
        state = editor.spec, editor.error, editor.busy, editor.source, *shown
        if is_new := not all(map(operator.is_, state, self._shown)):
            self._shown = state
            self._show()
        # An edit is painted first, as starting the preview keeps several threads busy.
        waits = is_new and self.preview.findings is not None
        previewing = self.isVisible() and (waits or self.preview.follow(stage.scenario))
        if not (previewing or editor.busy):
            self.timer.stop()
        elif not self.timer.isActive():
            self.timer.start()

    def target(self, name: str | int) -> tuple[QWidget, QRect] | None:
        graphs = self.graph, self.belief_graph, self.change_graph
        parts = {
            "graph": next((graph for graph in graphs if not graph.isHidden()), self.graph),
            "sheet": self.form,
            "verdict": self.verdict,
            "preview": self.preview,
        }
        return whole(parts.get(str(name)))

    def float_controls(self, floating: bool) -> None:
        """Nothing floats over the graph, as it is dragged on. Its tabs go under it."""
        self._picture_rows.removeWidget(self._header)
        self._picture_rows.insertWidget(-1 if floating else 0, self._header)
        self.restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        px, height, spec = self.theme.px, self.height(), self.editor.spec
        self._right.setVisible(self.width() >= px(_LEAST_EMS_FOR_TWO_COLUMNS))
        wide = spec["kind"] == "table" and edits.arm_count(spec) > _MANY_ARMS
        wide = wide and self.width() >= px(_LEAST_EMS_FOR_A_WIDE_SHEET)
        self._body.box.setStretchFactor(self._left, 66 if wide else 51)
        has_tabs = not (self._graphs.isHidden() and self._times.isHidden())
        # In a window, the cards keep a useful height and scroll. A slide must show them all.
        scrolls = self._scrolls and not self._picture_rows.indexOf(self._header)
        graph = px(_LEAST_GRAPH_EMS + _TABS_EMS * has_tabs) * scrolls
        form = px(_LEAST_FORM_EMS + _CHANGES_EMS * ("change" in spec and self.theme.is_compact))
        self._body.setMinimumHeight(graph + form if scrolls else 1)
        least = max(round(_LEAST_SHARE_FOR_GRAPH * height), graph)
        bare = px(_EMS_WITHOUT_GRAPH + TOP_BAR_EMS * self._picture_rows.indexOf(self._header))
        pictured = self.graph.has_picture or has_tabs
        self._picture.setMinimumHeight(least if pictured else bare)
        self._left.box.setStretchFactor(self._picture, int(pictured))
        self._left.box.setStretchFactor(self.form, int(not pictured))
        preview = round(_LEAST_SHARE_FOR_PREVIEW * height)
        self.preview.setMinimumHeight(max(preview, px(_LEAST_PREVIEW_EMS) * scrolls))

    def _show(self) -> None:
        editor, stage = self.editor, self.session.stage
        source = editor.source
        if source is None or source >= stage.scenario.bandit.problem.arms:
            source = stage.truth.best[0]
        notes = ["Updating…"] * editor.busy
        notes += ["This is the last bandit that had no error."] * (editor.error is not None)
        twin = self.twin_world.twin_behind(editor.spec)
        notes += [describe(twin)] if twin else []
        self.twin_world.show_truth(stage.scenario, stage.truth)
        self.twin_world.setEnabled(not (editor.busy or editor.error))
        self.graph.earlier = twin.table.probabilities if twin else None
        kind = edits.kind_of(editor.spec)
        self.kinds.show_chosen([*_KIND_TITLES].index(kind) if kind else None)
        self.form.tools.rounds = stage.scenario.rounds
        self.form.show_spec(editor.spec, editor.error, stage.truth.means)
        self.graph.show_bandit(editor.spec, stage.scenario.bandit, source)
        self._show_beliefs(source)
        self._show_changes()
        self.verdict.show_truth(
            stage.scenario,
            stage.run,
            stage.truth,
            source,
            notes,
            self.session.study.sweeps,
        )
        link = editor.spec.bandit.link if isinstance(editor.spec, BuiltSpec) else None
        self._roles.setVisible(bool(link) and not editor.busy)
        self._roles.setToolTip(as_tooltip(f"Linked to {link['file']}" if link else ""))
        self._undo.setEnabled(bool(editor.past))
        self._redo.setEnabled(bool(editor.future))
        self.restyle()

    def _show_beliefs(self, source: int) -> None:
        stage = self.session.stage
        table = stage.truth.believed if len(stage.truth.means) > 1 else None
        self.beliefs.show_beliefs(stage.scenario, stage.run)
        if table:
            self.belief_graph.show_table(stage.scenario.beliefs, table, source, stage.truth.best[0])
        self._graphs.setVisible(table is not None)
        self._graphs.show_chosen(int(self._shows_rewards))
        self.graph.setVisible(self._shows_rewards or not table)
        self.belief_graph.setVisible(self.graph.isHidden())

    def _show_changes(self) -> None:
        editor, stage = self.editor, self.session.stage
        is_changing = stage.scenario.bandit.is_changing
        self._times.setVisible(is_changing)
        self._times.show_chosen(int(self._shows_first_round))
        self.change_graph.setVisible(is_changing and not self._shows_first_round)
        if not self.change_graph.isHidden():
            self.graph.hide()
            spec = None if editor.busy or editor.error else editor.spec
            self.change_graph.show_scenario(spec, stage.scenario, stage.run)

    def _choose_time(self, index: int) -> None:
        self._shows_first_round = bool(index)
        self._show()

    def _choose_graph(self, index: int) -> None:
        self._shows_rewards = bool(index)
        self._show()

    def _edit_beliefs(self, edit: BeliefEdit) -> None:
        self._believe(edit())

    def _believe(self, beliefs: Beliefs, continuing: bool = False) -> None:
        self._apply(lambda: self.editor.believe(beliefs, continuing))

    def _focused_sheet(self) -> Form | BeliefSheetView:
        return self.verdict.believed if self.verdict.believed.hasFocus() else self.form

    def _poll(self) -> None:
        self.collect(0)
        self.refresh()  # the preview's progress is not signalled

    def _edit(self, spec: Spec, continuing: bool = False) -> None:
        self._apply(lambda: self.editor.change(spec, continuing))

    def _edit_form(self, spec: Spec, kept: list[int] | None) -> None:
        self._apply(lambda: self.editor.change(spec, kept=kept))

    @batch()
    def _apply(self, change: Callable[[], None]) -> None:
        change()
        self.collect(_WAIT_SECONDS)

    def _start_anew(self) -> None:
        self._edit_form(edits.new_table(), kept=[])
        defer(self._go_to_first_reward)  # once the new sheet is there

    def _go_to_first_reward(self) -> None:
        self.form.sheet.setFocus()
        self.form.sheet.go_to(1, 2)

    def _choose_kind(self, index: int) -> None:
        spec, kind = self.editor.spec, [*_KIND_TITLES][index]
        if kind != edits.kind_of(spec):
            # Coming back to a kind brings back its numbers, unless the arms have changed.
            ids = self.editor.version.arm_ids
            past = (
                version.spec
                for version in reversed(self.editor.past)
                if version.arm_ids == ids or set(ids).isdisjoint(version.arm_ids)
            )
            earlier = (s for s in past if edits.kind_of(s) == kind)
            same = next((s for s in earlier if edits.arm_names(s) == edits.arm_names(spec)), None)
            self._edit(same or edits.as_kind(spec, kind, self.session.stage.truth.means))

    def _commands(self) -> dict[str, Command]:
        command, sheet = self.new_command, self._focused_sheet
        undo, redo = (partial(self._apply, step) for step in (self.editor.undo, self.editor.redo))
        return {
            "new": command("New table", "Ctrl+N", self._start_anew),
            "undo": command("Undo", "Ctrl+Z", undo, repeats=True),
            "redo": command("Redo", "Ctrl+Y Ctrl+Shift+Z", redo, "Ctrl+Y", repeats=True),
            "cut": command("Cut cells", "Ctrl+X", lambda: sheet().cut()),
            "copy": command("Copy cells", "Ctrl+C", lambda: sheet().copy()),
            "paste": command("Paste cells, or a whole table", "Ctrl+V", lambda: sheet().paste()),
        }

    def _build(self) -> None:
        self.kinds, self.graph = Tabs(self, tuple(_KIND_TITLES.values())), Graph(self)
        self._undo, self._redo = self.button("undo"), self.button("redo")
        self._roles = Button(self, "Column roles…", self.wants_roles.emit)
        self.twin_world = TwinWorld(self)
        sources = (
            self._roles,
            self.button("new"),
            Button(self, "Import data…", self.wants_import.emit),
            self.button("paste", "Paste"),
        )
        self.beliefs, self.belief_graph = BeliefControls(self), BeliefGraph(self)
        self._graphs = Tabs(self, ("Believed table", "True rewards"))
        self.change_graph, self._times = ChangeGraph(self), Tabs(self, ("All rounds", "Round 1"))
        changes = self._undo, self._redo, self.beliefs, self.twin_world
        self.footer = Bar(self, *changes, None, *sources, rule_above=True)
        picture = self._picture = Card(self)
        self._header = Stack(self, ACROSS, self.kinds, None, margins=(0.3, 0.1))
        graphs = (self.graph, 1), (self.belief_graph, 1), (self.change_graph, 1)
        tabs = Stack(self, ACROSS, None, self._graphs, self._times)
        self._picture_rows = arrange(picture, DOWN, self._header, *graphs, tabs)
        self.verdict, self.preview = VerdictCard(self), Preview(self, self.session.preview)
        left = self._left = Stack(self, DOWN, picture, self.form, gap=0.5)
        right = self._right = Stack(self, DOWN, self.verdict, (self.preview, 1), gap=0.5)
        for column in (left, right):
            column.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._body = Stack(self, ACROSS, left, (right, 49), gap=0.5, margins=(0.6, 0.55))
        arrange(self, DOWN, (ScrollArea(self, self._body), 1), self.footer)
