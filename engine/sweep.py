"""One number of a scenario, given several values in turn."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from .bandits import Bandit, beliefs, given
from .bandits.arm_places import new_place
from .bandits.sweep_parameters import sweep_parameters, with_parameter
from .core import limits
from .core.fields import Choice, Number, one_of
from .core.number_format import plain
from .errors import InputError, located
from .policies.policy import Parameter
from .simulation.scenario import ROUNDS, Player, Scenario

_BANDIT, _BELIEFS = "bandit.", f"{beliefs.KEY}."
_MEANS = f"{_BANDIT}means"
_BELIEF_FIELDS = {field.key: field for field in (beliefs.SAMPLES, beliefs.BUFFER)}
_SUGGESTED_BUFFERS = (-0.2, -0.1, -0.05, 0, 0.05, 0.1, 0.2, 0.4)
_SUGGESTED_FACTORS, _FALLBACK = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4), 0.2


@dataclass(frozen=True)
class Sweep:
    over: str
    """A key of `sweepable`."""
    values: tuple[float, ...]
    policy: str = ""
    """The name or the kind of the only policies to sweep."""

    @property
    def sets_rounds(self) -> bool:
        return self.over == ROUNDS.key

    def players(self, scenario: Scenario) -> list[int]:
        """The indices of the players whose results the sweep changes."""
        chosen = dict(enumerate(scenario.players))
        if self.policy:
            labels = [
                (name.lower(), player.policy.kind)
                for name, player in zip(scenario.names, scenario.players, strict=True)
            ]
            wanted = one_of(self.policy, dict.fromkeys(sum(labels, ())), "policy")
            chosen = {place: chosen[place] for place in chosen if wanted in labels[place]}
        with located("over"):
            if self.over.startswith(_BELIEFS):
                return self._believers(scenario, chosen)
            one_of(self.over, sweepable(replace(scenario, players=(*chosen.values(),))), "key")
        changes_all = self.sets_rounds or self.over.startswith(_BANDIT)
        return [
            place
            for place, player in chosen.items()
            if changes_all or self.over in _numeric_parameters(player)
        ]

    def _believers(self, scenario: Scenario, chosen: dict[int, Player]) -> list[int]:
        """Only the policies that use pseudo-rewards change with them."""
        key = one_of(self.over, [_BELIEFS + key for key in _BELIEF_FIELDS], "key")
        beliefs.levels_of(scenario.bandit)
        if key.removeprefix(_BELIEFS) not in _belief_keys(scenario):
            raise InputError(f'{key} needs source = "learned", and a table that each run learns')
        if places := [place for place in chosen if chosen[place].policy.uses_pseudo_rewards]:
            return places
        raise InputError(f"{key} needs a policy that uses pseudo-rewards, such as c-ucb")

    def after_edit(self, old: Scenario, new: Scenario) -> "Sweep | None":
        """The same sweep, with its policy and arm as they now are. None if one is gone."""
        policy, names = self.policy, [name.lower() for name in old.names]
        is_kind = any(policy.lower() == player.policy.kind for player in old.players)
        if policy.lower() in names and not is_kind:
            if (place := new.places_of_players(old).get(names.index(policy.lower()))) is None:
                return None
            policy = new.names[place]
        key, _, number = self.over.rpartition(".")
        if key != _MEANS:
            return replace(self, policy=policy)
        if (arm := new_place(old.bandit, new.bandit, int(number) - 1)) is None:
            return None
        return replace(self, over=f"{key}.{arm + 1}", policy=policy)

    def by_kind(self, scenario: Scenario) -> "Sweep":
        """The same sweep with its policy's kind in place of its name, if it has no peer."""
        kinds = [player.policy.kind for player in scenario.players]
        by_name = dict(zip(map(str.lower, scenario.names), kinds, strict=True))
        kind = by_name.get(self.policy.lower())
        return replace(self, policy=kind) if kind and kinds.count(kind) == 1 else self

    def points(self, scenario: Scenario) -> list[Scenario]:
        """A plain scenario of the swept policies for each value, in ascending order."""
        players = [
            replace(scenario.players[place], name=scenario.names[place])
            for place in self.players(scenario)
        ]
        narrowed = replace(scenario, players=tuple(players))
        return [self._scenario_at(narrowed, value) for value in sorted(self.values)]

    def _scenario_at(self, scenario: Scenario, value: float) -> Scenario:
        value = int(value) if value == int(value) else value  # as it was typed, for a message
        with located(f"values: {self.over} = {plain(value)}"):
            if self.sets_rounds:
                return replace(scenario, rounds=int(ROUNDS.check(value)))
            if self.over.startswith(_BANDIT):
                bandit = with_parameter(scenario.bandit, self.over.removeprefix(_BANDIT), value)
                return _with_swept_bandit(scenario, bandit)
            if field := _BELIEF_FIELDS.get(self.over.partition(_BELIEFS)[2]):
                changes: dict[str, Any] = {field.key: field.check(value)}
                return replace(scenario, beliefs=replace(scenario.beliefs, **changes))
            players = tuple(self._player_at(player, value) for player in scenario.players)
            return replace(scenario, players=players)

    def _player_at(self, player: Player, value: float) -> Player:
        checked = _numeric_parameters(player)[self.over].field.check(value)
        return replace(player, given={**player.given, self.over: checked})


def _with_swept_bandit(scenario: Scenario, bandit: Bandit) -> Scenario:
    """A sweep over the arms keeps the first ones, and their priors and part of a given table."""
    rows, arms = scenario.beliefs.given, bandit.problem.arms
    present = scenario.bandit.problem.arms
    if arms < present:
        rows = given.for_arms(rows, range(arms))
    places = [arm if arm < present else None for arm in range(arms)]
    players = tuple(player.on_arms(places) for player in scenario.players)
    believed = replace(scenario.beliefs, given=rows)
    return replace(scenario, bandit=bandit, beliefs=believed, players=players)


def _belief_keys(scenario: Scenario) -> list[str]:
    if scenario.bandit.changes or scenario.bandit.reward_levels is None:
        return []
    learns = scenario.beliefs.draws_samples(scenario.bandit)
    return [beliefs.SAMPLES.key] * learns + [beliefs.BUFFER.key]


def sweepable(scenario: Scenario) -> dict[str, str]:
    """Each key that can be swept, and its name on an axis."""
    of_policies = {
        key: parameter.symbol
        for player in scenario.players
        for key, parameter in _numeric_parameters(player).items()
    }
    of_bandit = {_BANDIT + key: name for key, name in sweep_parameters(scenario.bandit).items()}
    believes = any(player.policy.uses_pseudo_rewards for player in scenario.players)
    of_beliefs = {_BELIEFS + key: key for key in _belief_keys(scenario) if believes}
    return of_policies | of_bandit | of_beliefs | {ROUNDS.key: ROUNDS.key}


def check_sweeps(sweeps: Sequence[Sweep], panels: Sequence[Scenario]) -> None:
    """Sizes are checked first, so that too large a sweep is refused before any bandit is built."""
    for sweep in sweeps:
        with located("values"):
            limits.require_at_most(len(sweep.values), limits.SWEEP_VALUES, "values")
            if len(sweep.values) < 2:
                raise InputError("give at least two")
            if twice := [value for value in sweep.values if sweep.values.count(value) > 1]:
                raise InputError(f"{plain(twice[0])} is given twice")
    points = 0
    for panel in panels:
        swept = [place for sweep in sweeps for place in sweep.players(panel)]
        if again := [panel.names[place] for place in swept if swept.count(place) > 1]:
            raise InputError(f'{again[0]} is in two sweeps; give each sweep its own "policy"')
        points += sum(len(sweep.values) * len(sweep.players(panel)) for sweep in sweeps)
    limits.require_at_most(points, limits.SWEEP_POINTS, "points (values × policies × panels)")
    for panel in panels:
        for sweep in sweeps:
            sweep.points(panel)


def valid_sweeps(sweeps: Sequence[Sweep], panels: Sequence[Scenario]) -> tuple[Sweep, ...]:
    """The sweeps that still apply after an edit, and do not clash with an earlier one."""
    kept: tuple[Sweep, ...] = ()
    for sweep in sweeps:
        with suppress(InputError):
            check_sweeps((*kept, sweep), panels)
            kept = (*kept, sweep)
    return kept


def build_ahead(sweeps: Sequence[Sweep], scenario: Scenario) -> Iterator[None]:
    """Build and cache the sweeps' bandits, yielding before each, so that `points` is quick."""
    for sweep in sweeps:
        with suppress(InputError):  # `valid_sweeps` will stop at the same value
            for value in sorted(sweep.values):
                yield
                replace(sweep, values=(value,)).points(scenario)


def suggested(over: str, scenario: Scenario) -> Sweep:
    """A sweep of values around the present one. They never give away a hidden mean."""
    if over == _BELIEFS + beliefs.BUFFER.key:
        spread = scenario.bandit.problem.spread or 1
        return Sweep(over, tuple(float(f"{share * spread:.3g}") for share in _SUGGESTED_BUFFERS))
    own = ((player, scenario.parameters(player).get(over)) for player in scenario.players)
    present = [
        int(value) if isinstance(value, float) and player.may_count_with(value) else value
        for player, value in own
    ]
    present += [scenario.bandit.problem.arms] * (over == _BANDIT + "arms")
    present += [scenario.rounds] * (over == ROUNDS.key)
    present += [4 * scenario.beliefs.samples] * (over == _BELIEFS + beliefs.SAMPLES.key)
    middle = next(
        (value for value in present if isinstance(value, int | float) and value), _FALLBACK
    )
    rounded = (
        max(round(middle * factor), 1)
        if isinstance(middle, int)
        else float(f"{middle * factor:.3g}")
        for factor in _SUGGESTED_FACTORS
    )
    values, why = [], ""
    for value in sorted(set(rounded)):
        try:
            Sweep(over, (value,)).points(scenario)
            values.append(float(value))
        except InputError as error:
            why = str(error).removeprefix("values: ")
    if len(values) < 2:
        raise InputError(f"Too few values fit for a sweep. {why}")
    return Sweep(over, tuple(values))


def _numeric_parameters(player: Player) -> dict[str, Parameter]:
    """The policy's parameters that take a number, by key."""
    return {
        p.field.key: p
        for p in player.policy.parameters
        if isinstance(p.field, Number) or (isinstance(p.field, Choice) and p.field.number)
    }
