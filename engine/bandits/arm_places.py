"""Which arm is which after an edit, so that priors, believed tables and sweeps can follow."""

import numpy as np

from ..core.problem import default_arm_names
from .bandit import Bandit

Places = list[int | None]


def old_places(old: Bandit, new: Bandit) -> Places:
    """Where each arm of `new` stood in `old`. Arms that come from elsewhere must be recognised."""
    if set(old.arm_ids) & set(new.arm_ids):
        return _places(old.arm_ids, new.arm_ids)
    arms, names = old.problem.arms, old.problem.names
    by_name = _places(names, new.problem.names)
    if arms == new.problem.arms:
        others = (place for place in range(arms) if place not in by_name)
        return [next(others) if place is None else place for place in by_name]
    has_own_names = (set(names) & set(new.problem.names)) - set(default_arm_names(arms))
    return by_name if has_own_names else _by_rewards_or_name(old, new)


def new_place(old: Bandit, new: Bandit, arm: int) -> int | None:
    """Where that arm of `old` stands in `new`, or None if it has gone."""
    places = old_places(old, new)
    return places.index(arm) if arm in places else None


def have_moved(old: Bandit, new: Bandit) -> bool:
    """Whether arms have come, gone or changed places."""
    return old_places(old, new) != [*range(old.problem.arms)]


def _places(before: tuple[object, ...], after: tuple[object, ...]) -> Places:
    return [before.index(each) if each in before else None for each in after]


def _by_rewards_or_name(old: Bandit, new: Bandit) -> Places:
    before, after = _features(old), _features(new)
    places: Places = [None] * len(after)
    for parts in (slice(2), slice(1), slice(1, 2)):
        for arm, features in enumerate(after):
            alike = (k for k, each in enumerate(before) if each[parts] == features[parts])
            if places[arm] is None:
                places[arm] = next((k for k in alike if k not in places), None)
    return places


def _features(bandit: Bandit) -> list[tuple[bytes, str]]:
    spec, names = bandit.spec(), bandit.problem.names
    key = next((key for key in ("rewards", "values", "means") if key in spec), None)
    rows = spec[key] if key else [""] * len(names)  # of numbers, or a formula's text
    return [(np.asarray(row).tobytes(), name) for row, name in zip(rows, names, strict=True)]
