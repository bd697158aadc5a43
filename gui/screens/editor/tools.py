"""The buttons above the sheet, which add and remove, and say how means are drawn."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.bandits.observed import OBSERVED_WORDS
from banditorium.engine.bandits.specs.kinds import DRIFT, SD
from banditorium.engine.bandits.table import LEAST_ROWS
from banditorium.engine.core.arrays import Floats
from banditorium.engine.errors import located
from banditorium.engine.explain.ranking import list_arms

from ...models.version import BuiltSpec
from ...widgets.controls import Button, Entry, Label, Tabs
from ...widgets.layout import ACROSS, DOWN, Stack
from . import change_edits, edits, linear_edits
from .sheets.numbers import written
from .spreadsheet import Spreadsheet

Edit = Callable[[], Spec]
"""It gives the new keys, or raises InputError."""
_DRAWS = {"": "Given", "once": "Drawn once", "per-run": "Drawn per run"}
SAMPLE_WORDS = "Rows are a sample"
SAMPLE_TIP = (
    "The rows are observations, not a list of all states. Then a reward that an arm pays in "
    f"fewer than {LEAST_ROWS} rows says nothing of the other arms."
)
_OBSERVED_TIP = "Players see the state before they choose, and one gets a copy for each state."


class Tools(Stack):
    asked = Signal(object)
    """An Edit."""
    arms_removed = Signal(object)
    """The list of those that stay."""
    _means: Floats

    def __init__(
        self, parent: QWidget, sheet: Spreadsheet, latent: Spreadsheet, changes: Spreadsheet
    ) -> None:
        super().__init__(parent, DOWN, gap=0.3)
        self._spec: Spec = {}
        self._sheet, self._latent, self._changes = sheet, latent, changes
        self.rounds = 1
        """The length of a run, within which a new change falls."""
        self._minus_arm = Button(self, "− Arm", lambda: self.arms_removed.emit(self._kept_arms()))
        self._states = self._pair("State", self._with_state, self._without_states)
        self._rounds = self._pair("Round", self._with_round, self._without_rounds)
        self._features = self._pair("Feature", self._with_feature, self._without_features)
        self._components = self._pair(
            "Component", lambda: edits.with_new_component(self._spec), self._without_components
        )
        arms = Stack(self, ACROSS, self._button("+ Arm", self._with_arm), self._minus_arm, gap=0.2)
        self._arms = arms
        self._draw, self._sd = Tabs(self, tuple(_DRAWS.values())), Entry(self, "sd", ems=5)
        self._drift = Entry(self, "drift", ems=4)
        self._drift.setToolTip(DRIFT.help)
        self._drifting = Stack(self, ACROSS, Label(self, "drift"), self._drift)
        fields = Label(self, "sd"), self._sd, self._drifting
        self._deviation = Stack(self, ACROSS, *fields)
        self._plus_change = self._button("+ Change", self._with_change)
        self._minus_change = self._button("− Change", self._without_changes)
        changing = Stack(self, ACROSS, self._plus_change, self._minus_change, gap=0.2)
        self._drawing = Stack(self, ACROSS, self._draw, None, self._deviation)
        self._sample = Button(
            self, SAMPLE_WORDS, lambda: self.asked.emit(self._other_sample), SAMPLE_TIP
        )
        buttons = arms, self._states, self._rounds, self._features, self._components, changing, None
        self.box.addWidget(Stack(self, ACROSS, *buttons, gap=0.8))
        self.box.addWidget(self._drawing)
        self._observed = Button(
            self, OBSERVED_WORDS, lambda: self.asked.emit(self._other_observed), _OBSERVED_TIP
        )
        self._switches = Stack(self, ACROSS, self._observed, self._sample, None)
        self.box.addWidget(self._switches)
        sheet.selectionModel().selectionChanged.connect(self._name_targets)
        self._draw.chosen.connect(lambda index: self.asked.emit(lambda: self._with_draw(index)))
        self._sd.entered.connect(lambda typed: self.asked.emit(lambda: self._with_sd(typed)))
        self._drift.entered.connect(lambda typed: self.asked.emit(lambda: self._with_drift(typed)))

    def show_spec(self, spec: Spec, means: Floats) -> None:
        self._spec, self._means, kind = spec, means, spec["kind"]
        self._draw.show_chosen([*_DRAWS].index(spec.get("draw", "")))
        self._sd.show_value(written(spec.get("sd", 1)))
        self._drift.show_value(written(spec.get("drift", 0)))
        self._plus_change.setVisible(bool(change_edits.changeable(spec)))
        self._minus_change.setVisible("change" in spec)
        self._states.setVisible(kind == "table")
        self._rounds.setVisible(kind == "sequence")
        self._switches.setVisible(kind == "table")
        self._observed.show_checked(spec.get("observed", False))
        self._sample.setVisible(edits.kind_of(spec) is edits.BanditKind.TABLE)
        self._sample.show_checked(spec.get("sample", False))
        self._components.setVisible(kind == "formula")
        self._arms.setVisible(kind != "labelled")
        self._features.setVisible(kind == "linear")
        self._drawing.setVisible(kind in ("bernoulli", "gaussian", "linear"))
        self._draw.setVisible(kind != "linear")
        self._deviation.setVisible(kind in ("gaussian", "linear"))
        self._drifting.setVisible(kind == "gaussian")
        self._name_targets()

    def _button(self, words: str, edit: Edit) -> Button:
        """It stays whole, so that an arm's long name is what gives way."""
        button = Button(self, words, lambda: self.asked.emit(edit))
        button.keep_whole()
        return button

    def _pair(self, noun: str, add: Edit, remove: Edit) -> Stack:
        buttons = self._button(f"+ {noun}", add), self._button(f"− {noun}", remove)
        return Stack(self, ACROSS, *buttons, gap=0.2)

    def _name_targets(self) -> None:
        """The − button says which arm it would remove."""
        arms = edits.arm_names(self._spec)
        gone = sorted(set(range(len(arms))) - set(self._kept_arms()))
        self._minus_arm.set_words(f"− {list_arms(arms, gone)}")

    def _kept_arms(self) -> list[int]:
        rows, columns = self._sheet.selection()
        by_kind = {"table": (columns, 2), "samples": (columns, 1), "sequence": (columns, 1)}
        selected, offset = by_kind.get(self._spec["kind"], (rows, 1))
        return _unselected(edits.arm_count(self._spec), selected, offset)

    def _with_arm(self) -> Spec:
        return edits.with_arms(self._spec, range(edits.arm_count(self._spec) + 1))

    def _with_state(self) -> Spec:
        return edits.with_states(self._spec, range(len(self._spec["probabilities"]) + 1))

    def _without_states(self) -> Spec:
        kept = _unselected(len(self._spec["probabilities"]), self._sheet.selection()[0], 1)
        return edits.with_states(self._spec, kept)

    def _with_round(self) -> Spec:
        return edits.with_rounds(self._spec, range(self._spec["rewards"].shape[1] + 1))

    def _without_rounds(self) -> Spec:
        kept = _unselected(self._spec["rewards"].shape[1], self._sheet.selection()[0], 1)
        return edits.with_rounds(self._spec, kept)

    def _with_feature(self) -> Spec:
        return linear_edits.with_features(self._spec, range(self._spec["weights"].shape[1]))

    def _without_features(self) -> Spec:
        kept = _unselected(self._spec["weights"].shape[1] - 1, self._sheet.selection()[1], 2)
        return linear_edits.with_features(self._spec, kept)

    def _without_components(self) -> Spec:
        kept = _unselected(len(self._spec["latent"]), self._latent.selection()[0], 1)
        return edits.with_components(self._spec, kept)

    def _with_change(self) -> Spec:
        drawn = np.resize(self._means, edits.arm_count(self._spec)).round(2)
        first = self._spec.get(change_edits.changeable(self._spec), drawn)
        return change_edits.with_new_change(self._spec, first, self.rounds)

    def _without_changes(self) -> Spec:
        changes = self._spec["change"]
        kept = _unselected(len(changes), self._changes.selection()[0], 1)
        return change_edits.with_changes(self._spec, [changes[index] for index in kept])

    def _with_drift(self, typed: str) -> Spec:
        with located(DRIFT.key):
            return change_edits.with_drift(self._spec, DRIFT.parse(typed))

    def _other_observed(self) -> Spec:
        spec, observed = self._spec, not self._spec.get("observed")
        if isinstance(spec, BuiltSpec) and (table := spec.bandit.state_list):
            return BuiltSpec(table.with_observed(observed))  # it stays linked to its file
        return edits.with_flag(spec, "observed", observed)

    def _other_sample(self) -> Spec:
        return edits.with_flag(self._spec, "sample", not self._spec.get("sample"))

    def _with_draw(self, index: int) -> Spec:
        draw = [*_DRAWS][index]
        if draw == self._spec.get("draw", ""):
            return self._spec
        return edits.with_draw(self._spec, draw, self._means)

    def _with_sd(self, typed: str) -> Spec:
        with located("sd"):
            return self._spec | {"sd": SD.parse(typed)}


def _unselected(count: int, selected: range, offset: int) -> list[int]:
    """The indices to keep: those not selected, or with no selection, all but the last."""
    kept = [index for index in range(count) if index + offset not in selected]
    return kept[:-1] if len(kept) == count else kept
