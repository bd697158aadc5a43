"""The `[bandit]` table of a scenario."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import limits
from ..bandits import Bandit, Bernoulli, Table
from ..errors import InputError, located
from ..fields import Number, describe
from ..figures import counted, plain
from ..scenario import ARMS, CHANCE_OF_WINNING, default_arm_names
from .reward_table import RewardTable, parse_reward_table
from .section import LONGEST_TEXT, Section, filled_list, numbers, one_line
from .text import read_text

_SUM_TOLERANCE = 0.01 + 1e-12
_PROBABILITY = Number("probabilities", low=0)
_REWARD = Number("rewards")


def read_bandit(section: Section, folder: Path) -> Bandit:
    if "kind" not in section:
        # A misspelt "kind" gets its suggestion.
        section.allow_only(sorted({key for keys, _ in _KINDS.values() for key in keys} | {"kind"}))
    keys, read = _KINDS[section.choice("kind", _KINDS)]
    section.allow_only(("kind", *keys))
    return read(section, folder)


def table_bandit(table: RewardTable) -> Table:
    with located("probabilities"):
        probabilities = numbers(table.probabilities.tolist(), _PROBABILITY, "state")
        total = math.fsum(probabilities)
        if abs(total - 1) > _SUM_TOLERANCE:
            raise InputError(f"they sum to {plain(total)}, not to 1")
    with located("rewards"):
        size = _REWARD.check(float(np.abs(table.rewards).max()))
        if 0 < size < limits.LEAST_MAGNITUDE:
            raise InputError(
                f"all are nearer to 0 than the limit of {plain(limits.LEAST_MAGNITUDE)}"
            )
    return Table(table.names, probabilities / total, table.rewards, table.states)


def _read_table(section: Section, folder: Path) -> Table:
    section.refuse_beside("file", "probabilities", "rewards")
    if "file" in section:
        name = section["file"]
        if not isinstance(name, str):
            raise InputError(f"file: must be a path in quotes, not {describe(name)}")
        if any(character < " " for character in name):
            raise InputError(
                "file: the path has a control character, as a backslash in quotes can give; "
                "write / between folders"
            )
        with located(f"file {describe(name, LONGEST_TEXT)}"):
            table = parse_reward_table(read_text(folder / name))
    else:
        table = _typed_table(section)
    return table_bandit(replace(table, names=_names(section, table.names)))


def _typed_table(section: Section) -> RewardTable:
    chances, rows = section.items("probabilities"), section.items("rewards")
    with located("probabilities"):
        limits.require_at_most(len(chances), limits.STATES, "states")
        probabilities = numbers(chances, _PROBABILITY, "state")
    with located("rewards"):
        limits.require_at_most(len(rows), limits.ARMS, "arms")
        rewards = []
        for arm, row in enumerate(rows, start=1):
            with located(f"arm {arm}"):
                rewards.append(numbers(filled_list(row), _REWARD, "state"))
                if len(rewards[-1]) != len(chances):
                    raise InputError(
                        f"has {counted(len(rewards[-1]), 'reward')} for "
                        f"{counted(len(chances), 'state')}; give a row per arm"
                    )
    return RewardTable(
        names=default_arm_names(len(rows)),
        states=(),
        probabilities=probabilities,
        rewards=np.array(rewards),
    )


def _read_bernoulli(section: Section, folder: Path) -> Bernoulli:
    section.refuse_beside("means", "arms", "draw")
    if "arms" in section:
        names = _names(section, default_arm_names(int(section.number(ARMS))))
        return Bernoulli(
            names, per_run=section.choice("draw", ("once", "per-run"), "once") != "once"
        )
    means = section.items("means")
    names = _names(section, default_arm_names(len(means)))
    with located("means"):
        limits.require_at_most(len(means), limits.ARMS, "arms")
        return Bernoulli(names, numbers(means, CHANCE_OF_WINNING, "arm"))


def _names(section: Section, defaults: tuple[str, ...]) -> tuple[str, ...]:
    if "names" not in section:
        return defaults
    names = section.items("names")
    with located("names"):
        if len(names) != len(defaults):
            raise InputError(f"{counted(len(names), 'name')} for {counted(len(defaults), 'arm')}")
        return tuple(
            one_line(name) or default for name, default in zip(names, defaults, strict=True)
        )


_KINDS: dict[str, tuple[tuple[str, ...], Callable[[Section, Path], Bandit]]] = {
    "table": (("probabilities", "rewards", "file", "names"), _read_table),
    "bernoulli": (("means", "arms", "draw", "names"), _read_bernoulli),
}
