"""The sheets in which the bandit is typed, with their buttons and its error."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from engine.arrays import Floats
from engine.bandits.bandit import Spec
from engine.errors import InputError, located
from engine.policies.ranking import list_arms
from engine.reading.bandit import SD
from engine.reading.table_numbers import is_number
from engine.reading.tables import spec_of_table

from ..kit.canvas import Card
from ..kit.controls import Button, Entry, Label, Tabs
from ..kit.layout import ACROSS, DOWN, Stack, arrange
from . import edits
from .sheet_view import ROW_EMS, SheetView
from .sheets import ArmsSheet, InputSheet, LatentSheet, StatesSheet
from .typed_numbers import written

_DRAWS = {"Given": "", "Drawn once": "once", "Drawn per run": "per-run"}
_MOST_COMPONENT_ROWS, _HEADER_LINES = 4, 5


class Form(Card):
    edited = Signal(object)
    """The new keys."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.spec: Spec = {}
        self.wanted_ems = 0.0
        self._remove: dict[str, Button] = {}
        self._means: Floats
        self.sheet, self.latent = (
            SheetView(self, "Sheet", True),
            SheetView(self, "Components", True),
        )
        self.latent.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.problem = Label(self)
        self.problem.setObjectName("problem")
        self.problem.setWordWrap(True)
        self._rescale = self._button(
            "Rescale to 1",
            lambda: self.spec | {"probabilities": edits.rescaled(self.spec["probabilities"])},
        )
        self._arms = self._pair("Arm", self._add_arm, self._remove_arms)
        self._states = self._pair("State", self._add_state, self._remove_states)
        self._components = self._pair(
            "Component", lambda: edits.with_new_component(self.spec), self._remove_components
        )
        self._draw, self._sd = Tabs(self, tuple(_DRAWS)), Entry(self, "sd", ems=4)
        self._deviation = Stack(self, ACROSS, Label(self, "sd"), self._sd)
        tools = Stack(
            self,
            ACROSS,
            self._arms,
            self._states,
            self._components,
            None,
            self._draw,
            self._deviation,
            gap=0.8,
        )
        self._fault = Stack(self, ACROSS, (self.problem, 1), self._rescale, margins=(0.3, 0))
        arrange(
            self,
            DOWN,
            Stack(self, DOWN, tools, (self.sheet, 1), self.latent, self._fault, margins=(0.2, 0.1)),
        )
        self.sheet.selectionModel().selectionChanged.connect(self._name_targets)
        for view in (self.sheet, self.latent):
            view.typed.connect(
                lambda row, column, text, view=view: self._put(view, row, column, [[text]])
            )
        self._draw.chosen.connect(
            lambda index: self._attempt(
                lambda: edits.with_draw(self.spec, [*_DRAWS.values()][index], self._means)
            )
        )
        self._sd.entered.connect(lambda typed: self._attempt(lambda: self._with_sd(typed)))

    def show_spec(self, spec: Spec, error: InputError | None, means: Floats) -> None:
        self.spec, self._means, kind, fault = (
            spec,
            means,
            spec["kind"],
            error.places if error else (),
        )
        self.sheet.show_sheet((StatesSheet if kind == "table" else ArmsSheet)(spec, fault))
        if kind == "formula":
            self.latent.show_sheet(LatentSheet(spec, fault))
        self._draw.show_chosen([*_DRAWS.values()].index(spec.get("draw", "")))
        self._sd.show_value(written(spec.get("sd", 1)))
        self.problem.setText(str(error or ""))
        shown: dict[QWidget, bool] = {
            self._states: kind == "table",
            self._components: kind == "formula",
            self.latent: kind == "formula",
            self._draw: kind in ("bernoulli", "gaussian"),
            self._deviation: kind == "gaussian",
            self._fault: error is not None,
            self._rescale: fault == ("probabilities",),
        }
        for widget, visible in shown.items():
            widget.setVisible(visible)
        rows = sum(
            view.sheet.shape[0]
            for view in (self.sheet, self.latent)
            if view.sheet and not view.isHidden()
        )
        self._name_targets()
        self.wanted_ems = 6.5 + ROW_EMS * rows
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        rows = 1 + min(len(self.spec.get("latent", ())), _MOST_COMPONENT_ROWS)
        self.latent.setFixedHeight(rows * self.look.px(ROW_EMS) + 4)

    def copy(self) -> None:
        QApplication.clipboard().setText(self._focused().selected_text())

    def paste(self) -> None:
        """A table with its header replaces the bandit. Other cells go where the cursor is."""
        text, view = QApplication.clipboard().text(), self._focused()
        rows, columns = view.selection()
        if rows and text.strip() and not _is_whole_table(text):
            cells = [
                [cell.removeprefix("'") for cell in line.split(_separator(text, view))]
                for line in text.strip("\r\n").splitlines()
            ]
            self._put(view, rows[0], columns[0], cells)
        else:
            self._attempt(lambda: _table_from(text))

    def _attempt(self, edit: Callable[[], Spec]) -> bool:
        try:
            spec = edit()
        except InputError as error:
            self.problem.setText(str(error))
            self._fault.show()
            return False
        self.edited.emit(spec)
        return True

    def _name_targets(self) -> None:
        """The − button says which arm it would remove."""
        arms = edits.arm_names(self.spec)
        gone = sorted(set(range(len(arms))) - set(self._kept_arms()))
        self._remove["Arm"].set_words(f"− {list_arms(arms, gone)}")

    def _focused(self) -> SheetView:
        return self.latent if self.latent.hasFocus() else self.sheet

    def _put(self, view: SheetView, row: int, column: int, cells: list[list[str]]) -> None:
        if isinstance(sheet := view.sheet, InputSheet):
            taken = self._attempt(lambda: sheet.with_cells(row, column, cells))
            view.refused = not taken and view.state() == view.State.EditingState

    def _button(self, words: str, edit: Callable[[], Spec]) -> Button:
        return Button(self, words, lambda: self._attempt(edit))

    def _pair(self, noun: str, add: Callable[[], Spec], remove: Callable[[], Spec]) -> Stack:
        self._remove[noun] = self._button(f"− {noun}", remove)
        return Stack(self, ACROSS, self._button(f"+ {noun}", add), self._remove[noun], gap=0.2)

    def _add_arm(self) -> Spec:
        return edits.with_arms(self.spec, list(range(edits.arm_count(self.spec) + 1)))

    def _add_state(self) -> Spec:
        return edits.with_states(self.spec, list(range(len(self.spec["probabilities"]) + 1)))

    def _kept_arms(self) -> list[int]:
        rows, columns = self.sheet.selection()
        selected, offset = (columns, 2) if self.spec["kind"] == "table" else (rows, 1)
        return _unselected(edits.arm_count(self.spec), selected, offset)

    def _remove_arms(self) -> Spec:
        return edits.with_arms(self.spec, self._kept_arms())

    def _remove_states(self) -> Spec:
        count = len(self.spec["probabilities"])
        return edits.with_states(self.spec, _unselected(count, self.sheet.selection()[0], 1))

    def _remove_components(self) -> Spec:
        return edits.with_components(
            self.spec, _unselected(len(self.spec["latent"]), self.latent.selection()[0], 1)
        )

    def _with_sd(self, typed: str) -> Spec:
        with located("sd"):
            return self.spec | {"sd": SD.parse(typed)}


def _unselected(count: int, selected: range, offset: int) -> list[int]:
    """If none is selected, all but the last."""
    kept = [index for index in range(count) if index + offset not in selected]
    return kept[:-1] if len(kept) == count else kept


def _separator(text: str, view: SheetView) -> str:
    """Spreadsheets use tabs. A line's only comma is a decimal one, and formulas have their own."""
    if "\t" in text or not isinstance(view.sheet, StatesSheet):
        return "\t"
    return ";" if ";" in text else "," if text.strip().splitlines()[0].count(",") > 1 else "\t"


def _is_whole_table(text: str) -> bool:
    """Words above numbers, in more than one column."""
    lines = [re.split("[\t;,]", line)[1:] for line in text.strip().splitlines()[:_HEADER_LINES]]
    numeric = [any(map(is_number, cells)) for cells in lines if any(cells)]
    return any(numeric) and not numeric[0]


def _table_from(text: str) -> Spec:
    with located("The pasted table"):
        return spec_of_table(text)
