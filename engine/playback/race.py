"""All policies' recordings of one run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..replay.recording import Recording, require_room_to_record
from ..simulation.scenario import Scenario
from ..simulation.script import Script


@dataclass(frozen=True)
class Racer:
    """A policy, or the person, with its recording of the run."""

    name: str
    index: int | None
    """Its index among the scenario's players, or None for the person."""
    recording: Recording


class Race:
    def __init__(
        self,
        scenario: Scenario,
        run: int,
        script: Script | None = None,
        recorded: Sequence[Recording | None] = (),
    ) -> None:
        """`recorded` may have, for each player, a recording of this very run to go on with."""
        require_room_to_record(scenario)
        self.scenario, self.run, self.script = scenario, run, script or Script()
        self.is_scripted = script is not None
        known = dict(enumerate(recorded))
        self.recordings = [
            known.get(index)
            or Recording(scenario, player, run, script, self.script.choices.get(index))
            for index, player in enumerate(scenario.players)
        ]
        self.racers = [
            Racer(scenario.names[index], index, recording)
            for index, recording in enumerate(self.recordings)
        ]

    def is_plain(self, scenario: Scenario, run: int) -> bool:
        """Whether this is that run of that scenario, with no scripted pulls."""
        return self.scenario is scenario and self.run == run and not self.script.choices

    def branch(self, script: Script) -> Self:
        """A new race under `script`, which shares the rounds before the script's last what-if."""
        race = type(self)(self.scenario, self.run, script)
        for new, old in zip(race.recordings, self.recordings, strict=True):
            new.take_over(old, script.what_ifs[-1] - 1)
        return race

    def script_for(self, places: Mapping[int, int]) -> Script:
        """This race's script, with the pulls of only those players, in their new places."""
        known = self.script.choices
        choices = {places[index]: arms for index, arms in known.items() if index in places}
        return replace(self.script, choices=choices)

    def departs_from(self, original: Self, players: Iterable[int]) -> bool:
        """Whether a what-if has changed the world, or a pull of one of those players."""
        script, usual = self.script, original.choices(self.scenario.rounds)
        forced = ((script.choices[it], usual[it]) for it in players if it in script.choices)
        is_forced = any(not np.array_equal(arms, own[: len(arms)]) for arms, own in forced)
        return is_forced or bool(script.swaps or script.changes)

    def choices(self, rounds: int) -> dict[int, np.ndarray]:
        """Each player's recorded or scripted pulls, for at most `rounds` rounds."""
        known = (r.arms[: r.length] for r in self.recordings)
        longest = (
            max(arms, self.script.choices.get(index, arms), key=len)
            for index, arms in enumerate(known)
        )
        return {index: arms[:rounds].copy() for index, arms in enumerate(longest)}
