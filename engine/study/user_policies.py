"""Putting students' policies into a study, and taking them out again."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..core import limits
from ..policies.user.policy import UserPolicy, policy_of
from ..policies.user.program import Program
from ..simulation.scenario import Player, Scenario
from ..simulation.script import Script
from .study import Study
from .view_state import SavedMoment

Players = tuple[Player, ...]


def path_of(player: Player) -> Path | None:
    return player.policy.program.path if issubclass(player.policy, UserPolicy) else None


def programs(study: Study) -> dict[Path, Program]:
    policies = (player.policy for panel in study.panels for player in panel.players)
    return {own.program.path: own.program for own in policies if issubclass(own, UserPolicy)}


def joined(study: Study, program: Program) -> Study:
    """It plays last in every panel, or in the place of an earlier version of its file."""
    policy = policy_of(program)

    def join(players: Players) -> Players:
        if program.path in map(path_of, players):
            return tuple(
                replace(player, policy=policy) if path_of(player) == program.path else player
                for player in players
            )
        limits.require_at_most(len(players) + 1, limits.POLICIES, "policies")
        return (*players, Player(policy))

    return _with_players(study, join)


def without(study: Study, path: Path | None = None) -> Study:
    """Without that file's policy, or by default with built-in policies only."""
    gone = {path} if path else programs(study).keys()
    if not gone:
        return study
    return _with_players(study, lambda players: tuple(p for p in players if path_of(p) not in gone))


def built_ins_only(moment: SavedMoment, scenario: Scenario) -> SavedMoment:
    """A moment of `scenario`, as it is once the students' policies are gone."""
    kept = [index for index, player in enumerate(scenario.players) if not path_of(player)]

    def cut(script: Script) -> Script:
        return replace(script, choices={new: script.choices[old] for new, old in enumerate(kept)})

    view_state = moment.view_state
    if view_state.policy in kept:
        view_state = replace(view_state, policy=kept.index(view_state.policy))
    elif view_state.policy is not None:
        view_state = replace(view_state, policy=0, step=0, predict=False)
    branch = moment.branch and cut(moment.branch)
    return replace(moment, view_state=view_state, original=cut(moment.original), branch=branch)


def _with_players(study: Study, change: Callable[[Players], Players]) -> Study:
    panels = tuple(replace(panel, players=change(panel.players)) for panel in study.panels)
    return replace(study, panels=panels)
