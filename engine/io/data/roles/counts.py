"""Which two columns could be a summary's wins, and its trials or losses."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from .. import words
from ..column import Column
from ..options import LOSSES, TRIALS, WINS
from ..wording import Roles

_MANY_TRIALS, _MOST_COLUMNS = 20, 12


def pairs_of_counts(columns: Sequence[Column]) -> list[Roles]:
    """The possible pairs, the likeliest first. If headers name some, only those."""
    counts = [column for column in columns if column.is_count][:_MOST_COLUMNS]
    pairs: dict[str, list[Roles]] = {TRIALS: [], LOSSES: []}
    for other, wins in permutations(counts, 2):
        if wins.is_called(words.TIMES) and not wins.measure:
            continue
        if wins.measure not in ("", WINS) or (wins.counts_up and not wins.measure):
            continue
        fits = not (wins.values > other.values).any()
        if (other.measure == TRIALS and wins.measure) or (
            fits and other.measure in ("", TRIALS, WINS)
        ):
            pairs[TRIALS].append({other: TRIALS, wins: WINS})
        if other.measure == LOSSES or (not other.measure and len(counts) == 2):
            pairs[LOSSES].append({wins: WINS, other: LOSSES})
    pairs[LOSSES] += [
        {trials: TRIALS, losses: LOSSES}
        for trials, losses in permutations(counts, 2)
        if (trials.measure, losses.measure) == (TRIALS, LOSSES) and len(counts) == 2
    ]
    named = ([*filter(is_named, each)] for each in pairs.values())
    return next(filter(None, named), [*pairs[TRIALS], *pairs[LOSSES]] if pairs[TRIALS] else [])


def is_named(pair: Roles) -> bool:
    return any(column.measure == role != WINS for column, role in pair.items())


def has_many_trials(pair: Roles) -> bool:
    """Whether a typical row totals many pulls, as in a summary."""
    having = {role: column for column, role in pair.items()}
    other = having.get(TRIALS) or having[LOSSES]
    return (
        bool(np.median(other.known) >= _MANY_TRIALS)
        and not having.get(WINS, having.get(LOSSES, other)).is_binary
    )
