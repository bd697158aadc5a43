"""A bandit, the policies that play it, and the numbers of rounds and runs."""

from collections import Counter
from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from ..bandits import Bandit
from ..bandits.analysis import Analysis, analyze
from ..bandits.arm_places import old_places
from ..bandits.beliefs import DEFAULT_BELIEFS, Beliefs
from ..core import limits
from ..core.beta_priors import (
    FLAT,
    BetaPriors,
    Pair,
    Prior,
    for_each_arm,
    in_brief,
    own_pairs,
    prior_text,
)
from ..core.fields import Choice, Number, Value, as_typed
from ..core.number_format import counted
from ..core.pickling import CopiedWhenPickled
from ..core.python_values import as_toml_value
from ..core.random_source import RandomSource
from ..core.section import Section
from ..core.text_table import text_table
from ..errors import UnfitPolicyError
from ..policies.policy import Parameter, Policy
from ..policies.stopping import StoppingPolicy

ROUNDS = Number("rounds", "Rounds in a run", 1, limits.ROUNDS, whole=True)
RUNS = Number("runs", "Runs to average", 1, limits.RUNS, whole=True)
SEED = Number("seed", "Seed of all random numbers", 0, limits.SEED, whole=True)
RUN = Number("run", "Which run, from 1", 1, limits.RUNS, whole=True)
PER_STATE = "per_state"
TIES = ("random", "first")


@dataclass(frozen=True)
class Player:
    """A policy as a scenario lists it. `given` has only the parameters that were set."""

    policy: type[Policy]
    given: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    per_state: bool = False
    """It keeps a separate copy of itself for each state of an observed table."""
    former_priors: Mapping[str, Mapping[object, Pair]] = field(
        default_factory=dict, compare=False, repr=False
    )
    """By key and arm's id, for when an undo brings an arm back. They are not saved."""

    @property
    def can_stop(self) -> bool:
        """Each copy may name an arm for its own state, but that is no answer for the run."""
        return self.policy.can_stop and not self.per_state

    @property
    def priors_by_arm(self) -> dict[str, tuple[Pair, ...]]:
        """The settings that have a pair for each arm, by key."""
        return {
            each.field.key: pairs
            for each in self.policy.parameters
            if isinstance(each.field, BetaPriors)
            and (pairs := own_pairs(self.given.get(each.field.key, ())))
        }

    def may_count_with(self, value: float) -> bool:
        """A student's code may need such a parameter to stay a whole number."""
        return self.policy.is_remote and value >= 2 and value % 1 == 0

    def on_arms(self, places: Sequence[int | None]) -> "Player":
        """For arms that stood at those `places`. Each keeps its prior, and a new one's is flat."""
        moved = {
            key: in_brief([FLAT if place is None else pairs[place] for place in places])
            for key, pairs in self.priors_by_arm.items()
        }
        return replace(self, given={**self.given, **moved}) if moved else self

    def after_edit(self, old: Bandit, new: Bandit) -> "Player":
        """As `on_arms`, but an arm that comes back has its former prior again."""
        places, given, former = old_places(old, new), dict(self.given), dict(self.former_priors)
        for key in filter(self.given.get, {*self.priors_by_arm, *former}):
            pairs = for_each_arm(given[key], old.problem.arms)
            former[key] = {**former.get(key, {}), **dict(zip(old.arm_ids, pairs, strict=True))}
            usual = FLAT if key in self.priors_by_arm else pairs[0]
            arms = zip(new.arm_ids, places, strict=True)
            given[key] = in_brief(
                [former[key].get(arm, usual) if at is None else pairs[at] for arm, at in arms]
            )
        return replace(self, given=given, former_priors=former) if former else self


Players = tuple[Player, ...]


@dataclass(frozen=True)
class Scenario(CopiedWhenPickled):
    title: str
    bandit: Bandit
    players: tuple[Player, ...]
    rounds: int = 1000
    runs: int = 100
    seed: int = 1
    ties: str = "random"
    beliefs: Beliefs = DEFAULT_BELIEFS

    def __post_init__(self) -> None:
        """Check the settings as the file reader does, even after `dataclasses.replace`."""
        keys = {key: getattr(self, key) for key in ("rounds", "runs", "seed", "ties")}
        section = Section(as_toml_value(keys))
        for count in (ROUNDS, RUNS, SEED):
            object.__setattr__(self, count.key, section.number(count))
        object.__setattr__(self, "ties", section.choice("ties", TIES))
        if (split := self.bandit.for_seed(self.seed)) is not self.bandit:
            object.__setattr__(self, "beliefs", self.beliefs.after_split(self.bandit, split))
            object.__setattr__(self, "bandit", split)
        for player in self.players:
            if why := self.why_unfit(player):
                raise UnfitPolicyError(f"{player.name or player.policy.title} {why}")
        self.beliefs.check(self.bandit)

    def __repr__(self) -> str:
        rows = [("policy", "parameters")]
        for name, player in zip(self.names, self.players, strict=True):
            parameters = self.parameters(player).items()
            typed = (f"{key}={_as_in_a_file(value)}" for key, value in parameters if value != ())
            rows.append((name, ", ".join(typed)))
        size = f"{counted(self.runs, 'run')} of {counted(self.rounds, 'round')}, seed {self.seed}"
        return f"{self.title}: {size}\n\n{self.bandit!r}\n\n{text_table(rows)}"

    def random_source(self, run: int = 1) -> RandomSource:
        """The random numbers of one run, counted from 1."""
        return RandomSource(self.seed, range(run - 1, run))

    def analysis(self, run: int = 1, t: int = 0) -> Analysis:
        """The truth in round t of one run, with the pseudo-gaps of the table that is believed.

        Round 0 has the first means, or if they depend on features, their averages.
        """
        random_source = self.random_source(run)
        is_average = self.bandit.contextual and not t
        bandit = self.bandit if is_average else self.bandit.at(random_source, max(t, 1))
        return analyze(bandit, random_source, self.beliefs)

    @property
    def relates_arms(self) -> bool:
        """Whether one arm's reward says anything of the others, or is believed to."""
        return self.bandit.correlated or not self.beliefs.is_plain(self.bandit)

    def parameters(self, player: Player) -> dict[str, Any]:
        defaults = {
            parameter.field.key: parameter.default(self.bandit.problem, self.rounds)
            for parameter in player.policy.parameters
        }
        return {**defaults, **player.given}

    def play_key(self, player: Player, apart_from: Container[str] = ()) -> Hashable:
        """All that decides how each of the policy's runs goes, `apart_from` some of it.

        Only the fields that are known not to matter are left out, so a new one counts at once.
        """
        of_scenario = {each.name: getattr(self, each.name) for each in fields(self)}
        del of_scenario["title"], of_scenario["players"], of_scenario["runs"]
        of_player = {each.name: getattr(player, each.name) for each in fields(player)}
        del of_player["name"], of_player["given"], of_player["former_priors"]
        every = *of_scenario.items(), *of_player.items(), *self.parameters(player).items()
        return tuple(pair for pair in every if pair[0] not in apart_from)

    def plays_like(self, other: "Scenario") -> bool:
        """Whether every policy's runs are the same in both."""
        own, its = ([it.play_key(each, {"bandit"}) for each in it.players] for it in (self, other))
        return own == its and self.bandit.plays_like(other.bandit)

    def places_of_players(self, old: "Scenario") -> dict[int, int]:
        """Where each of an earlier scenario's players is after an edit, unless it was removed."""
        places = {id(player): place for place, player in enumerate(self.players)}
        if places.keys().isdisjoint(map(id, old.players)):  # they are another panel's equals
            places = {id(it): self.players.index(it) for it in old.players if it in self.players}
        stay = len(self.players) == len(old.players)  # then one that is not found was edited
        return {
            index: places.get(id(player), index)
            for index, player in enumerate(old.players)
            if stay or id(player) in places
        }

    def players_unchanged(self, old: "Scenario") -> dict[int, int]:
        """The same for those that would play as before, if they met the same bandit."""
        return {
            index: place
            for index, place in self.places_of_players(old).items()
            if self.play_key(self.players[place], {"bandit"})
            == old.play_key(old.players[index], {"bandit"})
        }

    def copies(self, player: Player) -> int:
        table = self.bandit.observed_table
        return table.states if table and player.per_state else 1

    def why_unfit(self, player: Player) -> str:
        """Why it cannot play this scenario, in words that follow its name, or "" if it can."""
        if player.per_state and not self.bandit.observed_table:
            return "has per_state = true, which needs a table with observed = true"
        if (copies := self.copies(player)) > limits.COPIES:
            return f"needs {copies:,} copies, one for each state, past the limit of {limits.COPIES}"
        return player.policy.why_unfit(self.bandit.problem, self.rounds, self.parameters(player))

    @property
    def can_stop(self) -> bool:
        return any(player.can_stop for player in self.players)

    @property
    def seeks_best_arm(self) -> bool:
        """Whether a policy's whole aim is to name an arm. Then tables lead with the stops."""
        return any(it.can_stop and issubclass(it.policy, StoppingPolicy) for it in self.players)

    @property
    def featured(self) -> int:
        """The player to show first: one that sees the state, or else uses pseudo-rewards."""
        ranks = [(it.per_state, it.policy.uses_pseudo_rewards) for it in self.players]
        return ranks.index(max(ranks))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A different name for each player."""
        names: list[str] = []
        seen: Counter[str] = Counter()
        for player in self.players:
            name = wanted = player.name or self._default_name(player)
            while name in names:
                seen[wanted] += 1
                name = f"{wanted} ({seen[wanted] + 1})"
            names.append(name)
        return tuple(names)

    def _default_name(self, player: Player) -> str:
        """The policy's title, and whatever sets it apart from others of its kind."""
        words = [player.policy.title]
        peers = [self.parameters(peer) for peer in self.players if peer.policy is player.policy]
        for place, parameter in enumerate(player.policy.parameters):
            value = self.parameters(player)[parameter.field.key]
            # A default is left out of the name, unless it is a number and the first parameter.
            usual = value == parameter.default(self.bandit.problem, self.rounds)
            if usual and (place or isinstance(value, str | tuple)):
                continue
            if len({peer[parameter.field.key] for peer in peers}) > 1:
                words.append(_setting_words(parameter, value, player.policy.title))
        return " ".join(words) + " per state" * player.per_state


def _as_in_a_file(value: Value | Prior) -> str:
    if not isinstance(value, tuple):
        return as_typed(value)
    pairs = f"[{prior_text(value).replace('; ', '], [')}]"
    return f"[{pairs}]" if own_pairs(value) else pairs


def _setting_words(parameter: Parameter, value: Value | Prior, title: str) -> str:
    field, symbol = parameter.field, parameter.symbol
    if isinstance(value, tuple):
        return "with priors" if own_pairs(value) else f"Beta({prior_text(value)})"
    if isinstance(value, bool):
        return symbol if value else f"no {symbol}"
    needs_no_label = symbol in title.split("-") or (isinstance(field, Choice) and not field.number)
    exact = isinstance(value, str) or (isinstance(field, Number) and field.whole)
    return ("" if needs_no_label else f"{symbol}=") + (str(value) if exact else f"{value:.3g}")
