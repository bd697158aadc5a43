"""How an edit of one panel reaches the others."""

from collections.abc import Sequence
from dataclasses import replace

from ..bandits.arm_places import have_moved, old_places
from ..errors import InputError
from ..simulation.scenario import Scenario

_SETTINGS = ("players", "rounds", "runs", "seed", "ties")


def shared_keys(pairs: Sequence[tuple[Scenario, Scenario]]) -> list[str]:
    """Those on which two panels agree, in each of these states of theirs."""
    keys = "bandit", "beliefs", *_SETTINGS
    return [key for key in keys if all(getattr(a, key) == getattr(b, key) for a, b in pairs)]


def with_shared_edit(panel: Scenario, shared: list[str], old: Scenario, new: Scenario) -> Scenario:
    """`panel` with as much of another's edit from `old` to `new` as it shares and as fits it."""
    changes = {key: getattr(new, key) for key in shared}
    if "bandit" not in changes and panel.beliefs != new.beliefs:
        changes.pop("beliefs", None)  # they were made for the other panel's bandit
    elif "bandit" in changes and "beliefs" not in changes:
        staying = old_places(old.bandit, new.bandit)
        rows = tuple(row for row in panel.beliefs.given if row.arm in staying)
        beliefs = replace(panel.beliefs, given=rows)
        changes["beliefs"], loss = beliefs.carried_over(old.bandit, new.bandit)
        if loss:  # an arm that stays would lose rows out of the user's sight
            del changes["beliefs"], changes["bandit"]
    if have_moved(old.bandit, new.bandit):
        if "bandit" not in changes:
            changes.pop("players", None)  # their priors have followed the other panel's arms
        elif "players" not in changes:
            changes["players"] = tuple(
                it.after_edit(old.bandit, new.bandit) for it in panel.players
            )
    try:
        return replace(panel, **changes)
    except InputError:  # such as an A/B test, where this panel has three arms
        return panel


def is_left_out(panel: Scenario, shared: list[str], old: Scenario, new: Scenario) -> bool:
    """Whether `panel`, as it is after that edit, lacks what it should have shared."""
    if not old.bandit.differs_only_by_seed(new.bandit):  # the rest may only have followed it
        return "bandit" in shared and not panel.bandit.differs_only_by_seed(new.bandit)
    return any(getattr(panel, key) != getattr(new, key) for key in _SETTINGS if key in shared)
