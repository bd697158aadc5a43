"""The rest of the study at each step of the bandit's history, so that an undo restores that too."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from banditorium.engine.errors import InputError
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.study import Study
from banditorium.engine.sweep import Sweep, valid_sweeps

from .version import Version

_Rest = dict[tuple[int | None, str], Any]
"""What an edit of the bandit can also change, by panel and key."""
_SWEEPS = None, "sweeps"


class _Snapshot(NamedTuple):
    step: Version
    arms: list[tuple[str, ...]]
    """Each panel's, by name."""
    rest: _Rest
    """Without what the user has changed since."""


class SideEffects:
    def __init__(self) -> None:
        self._snapshots: list[_Snapshot] = []
        """It is replaced whole, as the builder's thread reads it."""
        self._after_last_edit: _Rest = {}

    def note(self, left: Version, before: Study, after: Study, history: Sequence[Version]) -> None:
        """An edit of the bandit has led from `before` to `after`."""
        self._forget_changes_in(before)
        every = [*self._snapshots]
        if any(map(left.is_same_step, history)):  # one in the middle of a drag is not
            every.append(_Snapshot(left, _arms_of(before), _rest_of(before)))
        specs = {id(step.spec) for step in history}
        self._snapshots = [it for it in every if id(it.step.spec) in specs]
        self._after_last_edit = _rest_of(after)

    def sweeps_at(self, step: Version) -> tuple[Sweep, ...]:
        """Those that may come back with it."""
        return tuple(found.rest.get(_SWEEPS, ())) if (found := self._find(step)) else ()

    def restored(self, reached: Version, present: Study, revised: Study) -> Study:
        """`revised` with the rest as it was when that step was left, if it ever was."""
        if not (found := self._find(reached)):
            return revised
        self._forget_changes_in(present)
        self._snapshots = [it for it in self._snapshots if it is not found]
        now = _rest_of(revised)
        lost = {place: value for place, value in found.rest.items() if value != now[place]}
        if not lost:
            return revised
        fits = [old == new for old, new in zip(found.arms, _arms_of(revised), strict=True)]

        def with_own(index: int, panel: Scenario) -> Scenario:
            own = {key: value for (at, key), value in lost.items() if at == index}
            with suppress(InputError):
                return replace(panel, **own) if own and fits[index] else panel
            return panel

        panels = tuple(with_own(index, panel) for index, panel in enumerate(revised.panels))
        sweeps = lost.get(_SWEEPS, revised.sweeps) if all(fits) else revised.sweeps
        return replace(revised, panels=panels, sweeps=valid_sweeps(sweeps, panels))

    def _find(self, step: Version) -> _Snapshot | None:
        return next((it for it in self._snapshots if it.step.is_same_step(step)), None)

    def _forget_changes_in(self, study: Study) -> None:
        for place, value in _rest_of(study).items():
            if value != self._after_last_edit.get(place):
                for snapshot in self._snapshots:
                    snapshot.rest.pop(place, None)


def _rest_of(study: Study) -> _Rest:
    rest: _Rest = {_SWEEPS: study.sweeps}
    for index, panel in enumerate(study.panels):
        rest[index, "players"], rest[index, "beliefs"] = panel.players, panel.beliefs
    return rest


def _arms_of(study: Study) -> list[tuple[str, ...]]:
    return [panel.bandit.problem.names for panel in study.panels]
