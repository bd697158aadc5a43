"""A beat's facts stay with their policies and arms when the beat gets another scenario."""

import re
from collections.abc import Mapping
from itertools import pairwise
from operator import eq

from ..bandits.arm_places import new_place
from ..bandits.formulas.syntax import NAME
from ..simulation.scenario import Players
from ..study.study import Study
from ..study.view_state import ViewState
from .facts import facts_for, parts_of
from .lesson import Beat

_BRACES = re.compile(r"\{[^{}]*\}")


def followed_keys(
    keys: Mapping[str, object], old: Beat, study: Study, view_state: ViewState
) -> dict[str, object]:
    """Those that hold facts, with new numbers. What is gone is number 0, which is an error."""
    known = facts_for(old.study, old.view_state)

    def followed(name: re.Match[str]) -> str:
        panel, policy, word, indices = parts_of(name[0].lower())
        panels = range(min(len(old.study.panels), len(study.panels)))
        if word not in known or len(indices) != len(known[word][0]) or panel not in (None, *panels):
            return name[0]
        before = old.study.panels[old.view_state.panel if panel is None else panel]
        after = study.panels[view_state.panel if panel is None else panel]
        players = _places(before.players, after.players)

        def number(kind: str, index: int) -> int:
            place: int | None = index
            if kind == "p" and index < len(before.players):
                place = players.get(index)
            elif kind == "a" and index < before.bandit.problem.arms:
                place = new_place(before.bandit, after.bandit, index)
            return 0 if place is None else place + 1

        parts = [] if panel is None else [f"panel{panel + 1}"]
        parts += [] if policy is None else [f"policy{number('p', policy)}"]
        new = "_".join((*parts, word, *map(str, map(number, known[word][0], indices))))
        return name[0] if new == name[0].lower() else new

    changed: dict[str, object] = {
        key: _BRACES.sub(lambda quote: NAME.sub(followed, quote[0]), text)
        for key in ("say", "answer")
        if isinstance(text := keys.get(key), str)
    }
    if isinstance(claims := keys.get("claims"), list | tuple):
        changed["claims"] = [NAME.sub(followed, str(claim)) for claim in claims]
    if isinstance(old.point, int):
        bandits = (
            old.study.panels[old.view_state.panel].bandit,
            study.panels[view_state.panel].bandit,
        )
        changed["point"] = None if (arm := new_place(*bandits, old.point)) is None else arm + 1
    return changed


def _places(old: Players, new: Players) -> dict[int, int]:
    """Many edits may lie between the two, but none changes the order of those that stay.

    If no policy is known again, it is another scenario, and the numbers are left as they are.
    """
    same = {i: j for i, was in enumerate(old) for j, now in enumerate(new) if was is now}
    places = dict(same)
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *same.items(), (len(old), len(new))]):
        before, after = range(i + 1, next_i), [*range(j + 1, next_j)]
        if [old[at].policy for at in before] == [new[at].policy for at in after]:
            places.update(zip(before, after, strict=True))
            continue
        for is_alike in (eq, lambda was, now: was.policy is now.policy):
            for index in before:
                free = (at for at in after if at not in places.values())
                place = next((at for at in free if is_alike(old[index], new[at])), None)
                if place is not None:
                    places.setdefault(index, place)
    return places or {index: index for index in range(len(old))}
