"""The Stage's state, and everything that the user can ask of it."""

import copy
from dataclasses import replace

from banditorium.engine.bandits.analysis import analyze
from banditorium.engine.core.random_source import Numbers
from banditorium.engine.explain import explainer_of
from banditorium.engine.playback.playhead import BEFORE_PULL, LEARN, Playhead, Track
from banditorium.engine.playback.race import Race, Racer
from banditorium.engine.playback.recorder import Recorder
from banditorium.engine.policies.human import Human
from banditorium.engine.replay import what_if
from banditorium.engine.replay.recording import Recording
from banditorium.engine.simulation.scenario import Player, Scenario
from banditorium.engine.simulation.script import Script
from banditorium.engine.study.user_policies import path_of
from banditorium.engine.study.view_state import PAGES

from .frame import Frame
from .frame_builder import FrameBuilder

LOOK_AHEAD = 50_000
LONGEST_GAME, SHORT_GAME = 100, 50


class Stage:
    scenario: Scenario
    run: int
    racer: Racer
    person: Racer
    rivals_revealed: bool
    _round_left: int

    def __init__(self, scenario: Scenario, run: int = 1) -> None:
        self.playhead = Playhead()
        self.truth_shown = self.hints = self.realised = False
        self.hidden_panes: frozenset[str] = frozenset()
        self.enlarged, self.page = "", PAGES[0]
        self.recorder = Recorder()
        self._upcoming: Race | None = None
        try:
            self.open(scenario, run)
        except Exception:
            self.close()
            raise

    def open(self, scenario: Scenario, run: int = 1, script: Script | None = None) -> None:
        self._set_up(scenario, run, script)
        self.racer = self.policies[scenario.featured]
        self.truth_shown = False
        self.playhead.jump(0)

    def revise(self, scenario: Scenario, script: Script | None = None) -> None:
        """Take an edited scenario. On the same outcomes, the round and a person's game are kept."""
        old, person, index = self.scenario, self.person, self.racer.index
        if replace(scenario, title=old.title, runs=old.runs) == old:  # what-ifs still hold
            self.scenario = scenario
            return
        player, revealed = self.racer.recording.player, self.rivals_revealed
        same_outcomes = scenario.bandit is old.bandit and scenario.seed == old.seed
        self._set_up(scenario, self.run if same_outcomes else 1, script)
        if index is None:
            self.racer = self.person
        else:
            same = [racer for racer in self.policies if racer.recording.player is player]
            self.racer = (same or [self.policies[min(index, len(self.policies) - 1)]])[0]
        if same_outcomes:
            self.replay_person(person.recording.arms[: person.recording.length], revealed)
        self.jump(self.playhead.round if same_outcomes else 0)

    def set_policies(self, scenario: Scenario) -> None:
        """Take other policies. A saved moment and what-ifs still hold for those that stay."""
        original, race, t = self.original, self.race, self.playhead.round
        self.revise(scenario, (original or race).script_for(scenario))
        if original:
            self.branch(race.script_for(scenario), anew=True)
            self.jump(t)

    def prepare(self, scenario: Scenario, run: int, rounds: int) -> None:
        """Record another run in spare time, so that `open` has it at once."""
        if not self.race.is_plain(scenario, run):
            self._upcoming = Race(scenario, run)
            self.recorder.side_job = self._upcoming.recordings, rounds

    def detached_copy(self) -> "Stage":
        """The same run with a playhead of its own, paused where this one is."""
        other = copy.copy(self)
        other.playhead, other._frame_builder = Playhead(), FrameBuilder()
        other.playhead.jump(self.playhead.round, self.playhead.steps_left)
        return other

    def close(self) -> None:
        self.recorder.close()

    def view(self, racer: Racer) -> None:
        """Show `racer`. A person's game has its own round, so leaving it restores the earlier."""
        if racer is self.person and self.racer is not self.person:
            self._round_left = self.playhead.round
            self.playhead.jump(self.person.recording.length)
        elif racer is not self.person and self.racer is self.person and self._round_left:
            self.playhead.jump(self._round_left)
        self.racer = racer
        self.playhead.steps_left = min(self.playhead.steps_left, self.track.steps - 1)

    @property
    def policies(self) -> list[Racer]:
        return self.race.racers

    @property
    def next_policy(self) -> Racer:
        index = 0 if self.racer.index is None else self.racer.index + 1
        return self.policies[index % len(self.policies)]

    @property
    def in_secret_game(self) -> bool:
        pulls = self.person.recording.length
        return self.racer is self.person and pulls > 0 and self.is_secret(pulls)

    @property
    def game_length(self) -> int:
        """The round at which a person's game ends and the policies' results are shown."""
        return self.scenario.rounds if self.scenario.rounds <= LONGEST_GAME else SHORT_GAME

    def is_secret(self, rounds_done: int) -> bool:
        over = rounds_done >= self.game_length or self.person.recording.length > self.game_length
        return not (over or self.rivals_revealed or self.truth_shown)

    def show_realised(self, realised: bool) -> None:
        self.realised = realised

    def toggle_play(self) -> None:
        if self.playhead.playing:
            self.playhead.pause()
        else:
            self.playhead.play(self.track)

    def toggle_hints(self) -> None:
        self.hints = not self.hints

    def reveal_rivals(self) -> None:
        self.rivals_revealed = True

    def pull(self, arm: int) -> None:
        """The person's next pull, always at the end of their game."""
        recording = self.person.recording
        if arm < self.scenario.bandit.problem.arms and recording.length < recording.rounds:
            self.view(self.person)
            self.playhead.jump(recording.length)
            recording.extend(1, arm)
            self.playhead.next_round(self.track)

    def replay_person(self, arms: Numbers, rivals_revealed: bool) -> None:
        for arm in arms[: self.scenario.rounds].tolist():
            self.person.recording.extend(1, arm)
        self.rivals_revealed = rivals_revealed

    def restart(self) -> None:
        if self.racer is self.person:
            self.racer = self.person = self._new_person()
        self.playhead.jump(0)

    def jump(self, to: int, steps_left: int = LEARN) -> None:
        to = max(0, min(to, self.track.last))
        self.playhead.jump(to, steps_left if to else LEARN)

    def ask(self, t: int) -> None:
        """Stop just before round t's pull, with the evidence in view and the answer hidden."""
        if self.racer is not self.person:
            self.jump(t, BEFORE_PULL)
            self.asked = self.playhead.round

    @property
    def asking(self) -> bool:
        place = self.playhead.round, self.playhead.steps_left
        return place == (self.asked, BEFORE_PULL) and not self.playhead.playing

    def what_if_pulled(self, arm: int) -> None:
        race, t = self.race, self.frame().round
        self.branch(what_if.with_pull(race.script, race.recordings, t, self.racer.index or 0, arm))

    def what_if_drawn(self, outcome: Numbers) -> None:
        race, t = self.race, self.frame().round
        self.branch(what_if.with_outcome(race.script, race.recordings, t, outcome))

    def branch(self, script: Script, anew: bool = False) -> None:
        """Follow a what-if. `anew` replays from round 1, as several new what-ifs need."""
        original = self.original or self.race
        self._follow(
            Race(self.scenario, self.run, script) if anew else self.race.branch(script), original
        )
        self.jump(script.what_ifs[-1])

    def return_to_original(self) -> None:
        if self.original:
            self._follow(self.original, None)

    @property
    def track(self) -> Track:
        recording = self.racer.recording
        stopped = self.racer is self.person or recording in self.recorder.failures
        last = recording.length if stopped else recording.rounds
        lengths = [] if self.racer is self.person else self.recorder.behind(self.recordings, last)
        recorded = min((behind.length for behind in lengths), default=last)
        return Track(len(explainer_of(recording.player.policy).outline), recorded, last)

    @property
    def recordings(self) -> list[Recording]:
        return self.race.recordings + (self.original.recordings if self.original else [])

    @property
    def busy(self) -> bool:
        goal = self.playhead.round + LOOK_AHEAD
        behind = self.recorder.behind(self.recordings, goal) + self.recorder.behind(
            *self.recorder.side_job
        )
        return self.playhead.moving or bool(behind)

    def record_until(self, deadline: float) -> None:
        self.recorder.allow(self.recordings, self.playhead.round, LOOK_AHEAD, deadline)

    def advance(self, seconds: float) -> None:
        self._frame_builder.advance(seconds)
        self.playhead.advance(seconds, self.track)

    def new_failures(self) -> list[str]:
        """What went wrong in the worker since this was last asked."""
        failures = self.recorder.failures
        failed = [r for r in self.policies if r.recording in failures and r not in self._reported]
        self._reported.update(failed)
        return [
            f"{racer.name} stopped. {failures[racer.recording]}"
            if path_of(racer.recording.player)
            else f"{racer.name} stopped after round {racer.recording.length:,}: "
            f"{failures[racer.recording]}"
            for racer in failed
        ]

    def frame(self) -> Frame:
        return self._frame_builder.take(self)

    def _set_up(self, scenario: Scenario, run: int, script: Script | None = None) -> None:
        # Whatever can fail comes first, so that a refusal leaves the Stage as it was.
        ready = self._upcoming
        race = (
            ready
            if ready and not script and ready.is_plain(scenario, run)
            else Race(scenario, run, script)
        )
        self.truth = analyze(scenario.bandit, scenario.random_source(run))
        self.scenario, self.run, self.race = scenario, run, race
        self.original: Race | None = None
        self.person = self._new_person()
        self._upcoming, self.recorder.side_job = None, ([], 0)
        self._reported: set[Racer] = set()
        self._round_left = self.asked = 0
        self._frame_builder = FrameBuilder()

    def _follow(self, race: Race, original: Race | None) -> None:
        self.race, self.original = race, original
        if self.racer.index is not None:
            self.racer = race.racers[self.racer.index]

    def _new_person(self) -> Racer:
        self.rivals_revealed = False
        script = (self.original or self.race).script
        return Racer(Human.title, None, Recording(self.scenario, Player(Human), self.run, script))
