"""New titles and names for what is no longer the built-in that it was made from."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from banditorium.engine.core.section import LONGEST_TEXT
from banditorium.engine.simulation.scenario import Players, Scenario
from banditorium.engine.study.study import Study

_FROM_A_LESSON = " (from a lesson)"


def after_edit(revision: Scenario, study: Study, panel: int) -> Scenario:
    """The revision of a panel, with a built-in's words only for what is as it came."""
    if not study.built_in:
        return revision
    old, first, peers = study.panels[panel], study.built_in.panels[panel], study.built_in.panels
    revision = _without_untrue_names(revision, old, first.players)
    plain = f"Panel {panel + 1}" if len(peers) > 1 else "My bandit"
    if revision.title != old.title or old.title not in (first.title, plain):
        return revision  # the user chose it
    if _is_described_alike(revision, old, peers):
        return revision
    title = first.title if _is_described_alike(revision, first, peers) else plain
    return revision if title == revision.title else replace(revision, title=title)


def outside_lesson(study: Study, of_beat: Study) -> Study:
    """A beat may alter a built-in, or borrow its title. A title that the user chose is kept."""
    if (first := study.built_in) and first.title == of_beat.title:  # an undo may bring it back
        study = replace(study, built_in=outside_lesson(first, of_beat))
    if study.path or study.title != of_beat.title:
        return study
    title = study.title[: LONGEST_TEXT - len(_FROM_A_LESSON)] + _FROM_A_LESSON
    panels = tuple(replace(p, title=title) if p.title == study.title else p for p in study.panels)
    return replace(study, title=title, panels=panels)


def _is_described_alike(new: Scenario, old: Scenario, peers: Sequence[Scenario]) -> bool:
    """Whether one title fits both. It also speaks of what sets a figure's panels apart."""
    for trait in (attrgetter("runs"), _kinds_of):
        if trait(new) != trait(old) and len({*map(trait, peers)}) > 1:
            return False
    is_same_bandit = new.bandit.differs_only_by_seed(old.bandit)
    if (before := old.bandit.state_list) and (after := new.bandit.state_list):
        is_same_bandit |= before.is_switch_of(after)
    return is_same_bandit and new.beliefs == old.beliefs


def _kinds_of(scenario: Scenario) -> frozenset[str]:
    return frozenset(it.policy.kind for it in scenario.players if not it.policy.is_remote)


def _without_untrue_names(revision: Scenario, old: Scenario, built_in: Players) -> Scenario:
    """A name such as "Greedy" or "N = 5" holds only for the values that it came with."""
    names, players = {player.name for player in built_in if player.name}, [*revision.players]
    for index, place in revision.places_of_players(old).items():
        was, now = old.players[index], players[place]
        if was.name == now.name and now.name in names and was.given != now.given:
            moved = was.after_edit(old.bandit, revision.bandit)
            if revision.parameters(moved) != revision.parameters(now):
                players[place] = replace(now, name="")
    return revision if (*players,) == revision.players else replace(revision, players=(*players,))
