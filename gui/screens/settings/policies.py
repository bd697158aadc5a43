"""The list of policies, and the menu that adds one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from banditorium.engine.core import limits
from banditorium.engine.core.topic import Topic
from banditorium.engine.policies import KINDS
from banditorium.engine.simulation.scenario import Player, Scenario

from ...widgets.controls import Button, MenuButton, menu_text
from ...widgets.layout import discard
from ...widgets.theme import colour_slots
from .policy import PolicySection
from .rows import SettingsSection


class PoliciesSection(SettingsSection):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._sections: list[PolicySection] = []
        self.add_heading("The policies")
        self._add = MenuButton(self, "Add a policy", self._offer_policies)
        self.add_row(self._add, None)

    def show_scenario(self, scenario: Scenario) -> None:
        self.scenario, players = scenario, scenario.players
        self._add.setEnabled(len(players) < limits.POLICIES)
        if len(players) != len(self._sections):
            self._fit_sections(players)
        for section, slot in zip(self._sections, colour_slots(scenario), strict=True):
            section.show_scenario(scenario, slot)

    def _fit_sections(self, players: tuple[Player, ...]) -> None:
        """A policy that has moved gets new fields, or half-typed text would pass to another."""
        is_same = [it.player == new for it, new in zip(self._sections, players, strict=False)]
        kept, focused = [*is_same, False].index(False), self.window().focusWidget()
        while len(self._sections) > kept:
            self.box.removeWidget(last := self._sections.pop())
            if isinstance(focused, Button) and last.isAncestorOf(focused):
                self._add.setFocus()  # or Tab would start again from the top of the window
            discard(last)
        for index in range(kept, len(players)):
            section = PolicySection(self, index)
            section.set_theme(self.theme)
            section.forward_to(self)
            self.box.insertWidget(1 + index, section)
            self._sections.append(section)

    def _offer_policies(self, menu: QMenu) -> None:
        fitting = [it for it in map(Player, KINDS.values()) if not self.scenario.why_unfit(it)]
        for topic in Topic:
            if players := [player for player in fitting if player.policy.topic is topic]:
                page = menu.addMenu(topic.value)
                for player in players:
                    page.addAction(menu_text(player.policy.title), partial(self._append, player))

    def _append(self, player: Player) -> None:
        self.revised.emit(replace(self.scenario, players=(*self.scenario.players, player)))
