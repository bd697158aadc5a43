"""One policy's name and parameters. The fields come from what the policy declares."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from banditorium.engine.core import limits
from banditorium.engine.core.axis_scale import short
from banditorium.engine.core.beta_priors import (
    BetaPriors,
    Prior,
    for_each_arm,
    own_pairs,
    prior_text,
)
from banditorium.engine.core.fields import Choice, Number, Value, as_typed
from banditorium.engine.core.section import LONGEST_TEXT, one_line
from banditorium.engine.policies import KINDS
from banditorium.engine.policies.policy import Parameter
from banditorium.engine.simulation.scenario import PER_STATE, Player, Scenario

from ...models.steps import Steps, for_parameter, logarithmic
from ...widgets.canvas import Canvas, apply_theme
from ...widgets.controls import Button, Entry, Label, Tabs
from ...widgets.pen import Pen
from .rows import SettingsSection
from .slider import Slider

_PRIOR_STEPS = logarithmic(0.1, 100)
Show = Callable[[Any, bool], None]
"""Mirrors a value, and whether it was given or is the default."""


class PolicySection(SettingsSection):
    def __init__(self, parent: QWidget, index: int) -> None:
        super().__init__(parent)
        self._index = index
        self._parameters: dict[str, Show] = {}

    @property
    def player(self) -> Player:
        return self.scenario.players[self._index]

    def show_scenario(self, scenario: Scenario, colour_slot: int) -> None:
        self.scenario = scenario
        player, count = self.player, len(scenario.players)
        values = scenario.parameters(player) | {PER_STATE: player.per_state}
        applying = [each for each in player.policy.parameters if values[each.field.key] != ()]
        if self.must_rebuild((player.policy, applying, bool(scenario.bandit.observed_table))):
            self._build(applying)
        self._swatch.show_slot(colour_slot)
        self._name.show_value(scenario.names[self._index])
        self._duplicate.setEnabled(count < limits.POLICIES)
        self._remove.setEnabled(count > 1)
        for key, show in self._parameters.items():
            show(values[key], key in player.given)

    def _build(self, parameters: list[Parameter]) -> None:
        self._swatch = _Swatch(self)
        self._name = Entry(self, f"Name of policy {self._index + 1}", ems=11)
        self._name.setMaxLength(LONGEST_TEXT)
        self._name.entered.connect(self._rename)
        self._duplicate = Button(self, "Duplicate", self._add_copy)
        self._remove = self.remove_button("Remove", self._replace)
        self.add_row(self._swatch, self._name, None, self._duplicate, self._remove)
        self._parameters = {each.field.key: self._add_parameter(each) for each in parameters}
        if self.scenario.bandit.observed_table:
            self._parameters[PER_STATE] = self._add_per_state()
        self.box.addWidget(_Rule(self))
        apply_theme(self, self.theme)

    def _add_parameter(self, parameter: Parameter) -> Show:
        field = parameter.field
        caption = f"{parameter.symbol}: {field.help}"
        revise = partial(_with_parameter, self._index, field.key)
        if isinstance(field, Choice) and not field.number:
            options: tuple[Value, ...] = field.options
            tabs = Tabs(self, [*map(as_typed, options)])
            tabs.chosen.connect(lambda chosen: self.ask_for(revise, options[chosen]))
            self.add_row(self.caption(caption))
            self.add_row(None, tabs)
            return lambda value, given: tabs.show_chosen(options.index(value))
        if isinstance(field, BetaPriors):
            return self._add_prior(field, caption)
        entry = self.add_number(caption, parameter.symbol, field, revise, may_be_blank=True)

        def show(value: Value, given: bool) -> None:
            entry.setPlaceholderText(short(value) if isinstance(value, float) else as_typed(value))
            entry.show_value(as_typed(value) if given else "")
            entry.slider.show_value(self._steps(parameter), value)

        return show

    def _add_prior(self, field: BetaPriors, caption: str) -> Show:
        """A pair for all arms has two sliders. Pairs for each are dragged in their picture."""
        pairs = Entry(self, caption, ems=10)
        take = partial(self.ask_for, partial(_with_parameter, self._index, field.key))
        self.box.addWidget(self.typed_row(pairs, field, take, may_be_blank=True))
        a, b = (Slider(self, f"the prior’s {letter}") for letter in "ab")
        self.follow_drags(a, "Prior a", partial(_with_shape, self._index, field.key, 0))
        self.follow_drags(b, "Prior b", partial(_with_shape, self._index, field.key, 1))
        row = self.add_row(Label(self, "a"), (a, 1), Label(self, " b"), (b, 1))

        def show(prior: Prior, given: bool) -> None:
            pairs.setPlaceholderText(prior_text(prior))
            pairs.show_value(prior_text(prior) if given else "")
            row.setVisible(not own_pairs(prior))
            for slider, shape in zip((a, b), for_each_arm(prior, 1)[0], strict=True):
                slider.show_value(_PRIOR_STEPS, shape)

        return show

    def _steps(self, parameter: Parameter) -> Steps:
        field, problem = parameter.field, self.scenario.bandit.problem
        number = field.number if isinstance(field, Choice) else field
        default = parameter.default(problem, self.scenario.rounds)
        assert isinstance(number, Number)
        usual = default if isinstance(default, int | float) else None
        if usual and self.player.may_count_with(usual):
            number = replace(number, whole=True)
        return for_parameter(number, usual, problem.spread)

    def _add_per_state(self) -> Show:
        def switch() -> None:
            self._replace(replace(self.player, per_state=not self.player.per_state))

        button = Button(self, "A copy for each state", switch)
        self.add_row(button, None)

        def show(value: bool, given: bool) -> None:
            button.setEnabled(not self.scenario.why_unfit(Player(KINDS["random"], per_state=True)))
            button.show_checked(bool(value))

        return show

    def _add_copy(self) -> None:
        self._replace(self.player, replace(self.player, name=""))

    def _rename(self, name: str) -> None:
        self._replace(replace(self.player, name=one_line(name)))

    def _replace(self, *players: Player) -> None:
        self.revised.emit(_with(self.scenario, self._index, *players))


def _with_parameter(
    index: int, key: str, scenario: Scenario, value: Value | Prior | None
) -> Scenario:
    player = scenario.players[index]
    given = {k: v for k, v in {**player.given, key: value}.items() if v is not None}
    return _with(scenario, index, replace(player, given=given))


def _with_shape(index: int, key: str, place: int, scenario: Scenario, shape: float) -> Scenario:
    """With a new a or b, in a prior that all arms share."""
    a, b = scenario.parameters(scenario.players[index])[key]
    return _with_parameter(index, key, scenario, (a, shape) if place else (shape, b))


def _with(scenario: Scenario, index: int, *players: Player) -> Scenario:
    old = scenario.players
    return replace(scenario, players=(*old[:index], *players, *old[index + 1 :]))


class _Swatch(Canvas):
    """The colour that the policy has on every screen."""

    _slot = 0

    def show_slot(self, slot: int) -> None:
        self._slot = slot
        self.update()

    def restyle(self) -> None:
        self.setFixedSize(self.theme.px(0.3), self.theme.px(1.4))

    def draw(self, pen: Pen, area: QRectF) -> None:
        pen.box(area, pen.theme.player(self._slot), area.width() / 2)


class _Rule(Canvas):
    def restyle(self) -> None:
        self.setFixedHeight(self.theme.px(0.5))

    def draw(self, pen: Pen, area: QRectF) -> None:
        pen.fill(QRectF(0, area.center().y(), area.width(), 1), pen.palette.border)
