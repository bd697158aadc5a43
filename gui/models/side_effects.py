"""What edits of the bandit did to the rest of the study, so that an undo takes that back too."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from banditorium.engine.errors import InputError
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.study import Study
from banditorium.engine.sweep import Sweep, valid_sweeps

from .editor import MOST_UNDOS, Version


class _Rest(NamedTuple):
    """A study without its bandits, which can be large."""

    settings: list[dict[str, Any]]
    """Each panel's, by key."""
    sweeps: tuple[Sweep, ...]

    @classmethod
    def of(cls, study: Study) -> "_Rest":
        panels = [{"players": it.players, "beliefs": it.beliefs} for it in study.panels]
        return cls(panels, study.sweeps)


class _Effect(NamedTuple):
    left: Version
    arm_ids: list[tuple[object, ...]]
    """Each panel's, before the edit."""
    before: _Rest
    after: _Rest


class SideEffects:
    def __init__(self) -> None:
        self._effects: tuple[_Effect, ...] = ()
        """It is replaced whole, as the builder's thread reads it."""

    def note(self, left: Version, before: Study, after: Study) -> None:
        """All the steps of a drag leave the same version."""
        arm_ids = [panel.bandit.arm_ids for panel in before.panels]
        effect = self._take(left) or _Effect(left, arm_ids, *[_Rest.of(before)] * 2)
        effect = effect._replace(after=_Rest.of(after))
        if effect.after != effect.before:
            self._effects = (*self._effects[-MOST_UNDOS:], effect)

    def sweeps_at(self, version: Version) -> tuple[Sweep, ...]:
        """Those that may come back with it."""
        return effect.before.sweeps if (effect := self._find(version)) else ()

    def undone(self, reached: Version, present: Study, revised: Study) -> Study:
        """Put back what leaving `reached` had changed, unless the user has changed it since."""
        if not (effect := self._take(reached)):
            return revised
        now, before, after = _Rest.of(present), effect.before, effect.after

        def restored(index: int, panel: Scenario) -> Scenario:
            kept = {
                key: value
                for key, value in before.settings[index].items()
                if value != after.settings[index][key] == now.settings[index][key]
            }
            with suppress(InputError):
                if kept and panel.bandit.arm_ids == effect.arm_ids[index]:
                    return replace(panel, **kept)
            return panel

        panels = tuple(restored(index, panel) for index, panel in enumerate(revised.panels))
        sweeps = before.sweeps if before.sweeps != after.sweeps == now.sweeps else revised.sweeps
        return replace(revised, panels=panels, sweeps=valid_sweeps(sweeps, panels))

    def _find(self, version: Version) -> _Effect | None:
        return next((it for it in self._effects if it.left.is_same_step(version)), None)

    def _take(self, version: Version) -> _Effect | None:
        found = self._find(version)
        self._effects = tuple(it for it in self._effects if it is not found)
        return found
