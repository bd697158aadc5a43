"""Everything that the user can ask of the Stage."""

import copy
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from psygnal import Signal

from banditorium.engine.bandits.changes import Change
from banditorium.engine.core.random_source import Numbers
from banditorium.engine.core.word_lists import word_list
from banditorium.engine.playback.playhead import BEFORE_PULL, LEARN, Playhead
from banditorium.engine.playback.race import Race, Racer
from banditorium.engine.policies.human import Human
from banditorium.engine.replay import what_if
from banditorium.engine.replay.blocks import Block
from banditorium.engine.replay.recording import Recording
from banditorium.engine.simulation.scenario import Player, Scenario
from banditorium.engine.simulation.script import Script
from banditorium.engine.study.user_policies import path_of
from banditorium.engine.study.view_state import PANES, ViewState

from ..signals import emits
from .comparison import Comparison
from .frame import Frame
from .frame_builder import FrameBuilder
from .stage_state import StageState

Recorded = Callable[[Scenario, int], Sequence[Recording | None]]
"""Finds the players' recordings of a scenario's run, where there are any."""
_OF_THE_RUN = (
    *("scenario", "run", "truth", "race", "original", "earlier", "racer", "person"),
    *("comparison", "rivals_revealed", "asked", "_round_left", "_index_left"),
)


class Stage(StageState):
    """Playing is not signalled: the screen's frame timer calls `advance`, and then draws."""

    changed = Signal()
    """Anything but the playhead."""
    moved = Signal()
    """The playhead's place or speed."""
    _round_left: int
    _index_left: int
    _frame_builders: defaultdict[int | None, FrameBuilder]
    """By the racer's index."""

    def __init__(self, scenario: Scenario, run: int = 1) -> None:
        super().__init__()
        self._upcoming: Race | None = None
        self._owns_recordings = False
        try:
            self.open(scenario, run)
        except Exception:
            self.close()
            raise

    @emits("changed")
    def open(self, scenario: Scenario, run: int = 1, script: Script | None = None) -> None:
        self._set_up(scenario, run, script)
        self.racer = self.policies[scenario.featured]
        self.truth_shown, self.comparison = False, None
        self.playhead.jump(0)

    @emits("changed")
    def revise(self, scenario: Scenario, recorded: Recorded | None = None) -> None:
        """Take an edited scenario. What-ifs are kept unless a policy would now play otherwise."""
        old = self.scenario
        if replace(scenario, title=old.title, runs=old.runs) == old:
            self.scenario = scenario
            return
        same = scenario.players_unchanged(old)
        if same and same == scenario.places_of_players(old) and self.has_outcomes_of(scenario):
            self.set_policies(scenario)
        else:
            self._replay(scenario, None, recorded)

    @emits("changed")
    def set_policies(self, scenario: Scenario) -> None:
        """Take other policies. A saved moment and what-ifs still hold for those that stay."""
        original, race, t = self.original, self.race, self.playhead.round
        plain, places = original or race, scenario.players_unchanged(self.scenario)
        keeps_what_ifs = original and race.departs_from(original, places)
        self._replay(scenario, plain.script_for(places) if plain.is_scripted else None)
        if keeps_what_ifs:
            self.branch(race.script_for(places), anew=True)
            self.jump(t)

    @emits("changed")
    def prepare(self, scenario: Scenario, run: int, rounds: int) -> None:
        """Record another run in spare time, so that `open` has it at once."""
        if not self.race.is_plain(scenario, run):
            self._upcoming = Race(scenario, run)
            self.recorder.side_job = self._upcoming.recordings, rounds

    def detached_copy(self) -> "Stage":
        """The same run with a playhead of its own, paused where this one is."""
        self._owns_recordings = False  # the copy may still need them
        other = copy.copy(self)
        for signal in ("changed", "moved"):  # psygnal makes new ones, with no subscribers
            vars(other).pop(signal, None)
        other.playhead, other._frame_builders = Playhead(), defaultdict(FrameBuilder)
        other.comparison = copy.copy(self.comparison)
        other.playhead.jump(self.playhead.round, self.playhead.steps_left)
        other.earlier = None  # no picture would say what its faint curves are
        return other

    @emits("changed")
    def return_to(self, copied: "Stage") -> None:
        """Take up the run of a `detached_copy` again, with its what-ifs and the person's game."""
        for name in _OF_THE_RUN:
            setattr(self, name, getattr(copied, name))
        self._owns_recordings, self._frame_builders = False, defaultdict(FrameBuilder)
        self.playhead.jump(copied.playhead.round, copied.playhead.steps_left)

    @emits("changed")
    def set_dragged(self, is_dragged: bool) -> None:
        self.is_dragged = is_dragged

    def close(self) -> None:
        self.recorder.close()

    @emits("changed")
    def view(self, racer: Racer) -> None:
        """Show `racer`. A person's game has its own round, so leaving it restores the earlier."""
        if racer is self.person and self.racer is not self.person:
            self._round_left, self._index_left = self.playhead.round, self.racer.index or 0
            self.playhead.jump(self.person.recording.length)
        elif racer is not self.person and self.racer is self.person and self._round_left:
            self.playhead.jump(self._round_left)
        if racer is not self.racer:  # its held statuses may be from long ago
            self._frame_builders.pop(racer.index, None)
        if self.comparison and self.comparison.index == racer.index:
            self.comparison = self.comparison.swapped(self.scenario, self.racer)
        self.racer = racer
        self._keep_step_in_round()

    @emits("changed")
    def leave_game(self) -> None:
        """Go back to the policy that was in view. The game is kept, but is no longer a secret."""
        self.rivals_revealed |= self.in_secret_game
        self.view(self.policies[self._index_left])

    @emits("changed")
    def show_beside(self, index: int | None, same_history: bool = False) -> None:
        """Put that policy beside the one in view, or with None show only that one."""
        if index is None or index == self.racer.index:
            self.comparison = None
        elif (wanted := Comparison.of(self.scenario, index, same_history)) != self.comparison:
            self.comparison = wanted  # an equal one stays, with all that it has recorded
            self._frame_builders.pop(index, None)
        self._keep_step_in_round()

    @emits("changed")
    def set_searching(self, searching: bool) -> None:
        self.searching = searching

    @emits("changed")
    def apply_view_state(self, view_state: ViewState) -> None:
        """The view state's run must be open."""
        policy = view_state.policy
        self.view(self.person if policy is None else self.policies[policy])
        self.show_beside(view_state.beside, view_state.same_history)
        self.hidden_panes = frozenset(PANES) - set(view_state.show)
        self.enlarged, self.page, self.asked = view_state.enlarged, view_state.page, 0
        self.truth_shown, self.realised = view_state.truth, view_state.realised
        self.hints = view_state.hints
        steps, last = self.track.steps, self.track.last
        self.jump(view_state.round or last * (policy is None), steps - (view_state.step or steps))
        if view_state.predict and view_state.round:
            self.ask(view_state.round)

    @emits("changed")
    def show_truth(self, shown: bool) -> None:
        self.truth_shown = shown
        if shown and self.racer.recording.bandit.is_changing:
            self.page = "means"

    @emits("moved")
    def point_at(self, racer: Racer, block: Block | None) -> None:
        self._frame_builders[racer.index].point_at(block)

    @emits("changed")
    def show_realised(self, realised: bool) -> None:
        self.realised = realised

    @emits("changed")
    def show_page(self, page: str) -> None:
        self.page = page

    @emits("changed")
    def hide_panes(self, panes: frozenset[str]) -> None:
        self.hidden_panes = panes

    @emits("changed")
    def enlarge(self, pane: str) -> None:
        """With no name, none is enlarged."""
        self.enlarged = pane

    @emits("changed")
    def toggle_hints(self) -> None:
        self.hints = not self.hints

    @emits("changed")
    def reveal_rivals(self) -> None:
        self.rivals_revealed = True

    @emits("changed")
    def set_in_lesson(self, in_lesson: bool) -> None:
        self.in_lesson = in_lesson

    @emits("moved")
    def set_animated(self, animated: bool) -> None:
        self.playhead.animated = animated

    @emits("moved")
    def toggle_play(self) -> None:
        if self.playhead.playing:
            self.playhead.pause()
        else:
            self.playhead.play(self.track)

    @emits("moved")
    def play_at(self, rate: float) -> None:
        self.playhead.play_at(rate, self.track)

    @emits("moved")
    def rush(self) -> None:
        self.playhead.rush(self.track)

    @emits("moved")
    def pause(self) -> None:
        self.playhead.pause()

    @emits("moved")
    def hold(self, t: int, steps_left: int, progress: float) -> None:
        self.playhead.hold(t, steps_left, progress)

    @emits("moved")
    def set_speed(self, speed: float) -> None:
        self.playhead.set_speed(speed)

    @emits("moved")
    def change_speed(self, notches: int) -> None:
        self.playhead.change_speed(notches)

    @emits("moved")
    def next_step(self) -> None:
        self.playhead.next_step(self.track)

    @emits("moved")
    def previous_step(self) -> None:
        self.playhead.previous_step(self.track)

    @emits("moved")
    def next_round(self) -> None:
        self.playhead.next_round(self.track)

    @emits("moved")
    def previous_round(self) -> None:
        self.playhead.previous_round()

    @emits("changed")
    def pull(self, arm: int) -> None:
        """The person's next pull, always at the end of their game."""
        recording = self.person.recording
        if arm < self.scenario.bandit.problem.arms and recording.length < recording.rounds:
            self.view(self.person)
            self.playhead.jump(recording.length)
            recording.extend(1, arm)
            self.playhead.next_round(self.track)

    @emits("changed")
    def replay_person(self, arms: Numbers, rivals_revealed: bool) -> None:
        for arm in arms[: self.scenario.rounds].tolist():
            self.person.recording.extend(1, arm)
        self.rivals_revealed = rivals_revealed

    @emits("changed")
    def restart(self) -> None:
        if self.racer is self.person:
            self.racer = self.person = self._new_person()
        self.playhead.jump(0)

    @emits("moved")
    def jump(self, to: int, steps_left: int = LEARN) -> None:
        to = max(0, min(to, self.track.last))
        self.playhead.jump(to, steps_left if to else LEARN)

    @emits("moved")
    def ask(self, t: int) -> None:
        """Stop just before round t's pull, with the evidence in view and the answer hidden."""
        if self.racer is not self.person:
            self.jump(t, BEFORE_PULL)
            self.asked = self.playhead.round

    def what_if_pulled(self, arm: int, racer: Racer | None = None) -> str:
        race, t, index = self.race, self.frame().round, (racer or self.racer).index or 0
        return self._add_what_if(what_if.with_pull(race.script, race.recordings, t, index, arm))

    def what_if_drawn(self, outcome: Numbers) -> str:
        race, t = self.race, self.frame().round
        return self._add_what_if(what_if.with_outcome(race.script, race.recordings, t, outcome))

    def what_if_changed(self, change: Change) -> str:
        self.page = "means"
        return self._add_what_if(
            what_if.with_change(self.race.script, self.race.recordings, change)
        )

    @emits("changed")
    def branch(self, script: Script, anew: bool = False) -> None:
        """Follow a what-if. `anew` replays from round 1, as several new what-ifs need."""
        original = self.original or self.race
        self._follow(
            Race(self.scenario, self.run, script) if anew else self.race.branch(script), original
        )
        self.jump(script.what_ifs[-1])

    @emits("changed")
    def return_to_original(self) -> None:
        if self.original:
            self._follow(self.original, None)

    def record_until(self, deadline: float) -> None:
        """In a drag, the next value comes before the one in view."""
        waits = self.is_dragged and self.recorder.behind(*self.recorder.side_job)
        recordings = [] if waits else self.recordings
        self.recorder.allow(recordings, self.playhead.round, self.look_ahead, deadline)

    def advance(self, seconds: float) -> None:
        for builder in self._frame_builders.values():
            builder.advance(seconds)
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

    def note_failure(self, recording: Recording, cause: str) -> None:
        self.recorder.failures.setdefault(recording, cause)

    def frame(self, racer: Racer | None = None) -> Frame:
        """Any racer's view of the playhead's round: by default, the chosen one's."""
        racer = racer or self.racer
        builder = self._frame_builders[racer.index]
        if self.playhead.round > (last := self.track.last):
            self.playhead.jump(last)
        return builder.build(self, racer)

    def _replay(
        self, scenario: Scenario, script: Script | None, recorded: Recorded | None = None
    ) -> None:
        """On the same outcomes, the run, the round and a person's game are kept."""
        old, person, index = self.scenario, self.person, self.racer.index
        revealed, same_outcomes = self.rivals_revealed, self.has_outcomes_of(scenario)
        self._set_up(scenario, self.run if same_outcomes else 1, script, recorded)
        self.comparison = self.comparison and self.comparison.carried_over(old, scenario)
        if index is None:
            self.racer = self.person
        else:
            nearest = min(index, len(self.policies) - 1)
            self.racer = self.policies[scenario.places_of_players(old).get(index, nearest)]
        if self.comparison and self.comparison.index == self.racer.index:
            self.comparison = None
        if same_outcomes:
            self.replay_person(person.recording.arms[: person.recording.length], revealed)
        self.jump(self.playhead.round if same_outcomes else 0)

    def _set_up(
        self,
        scenario: Scenario,
        run: int,
        script: Script | None = None,
        recorded: Recorded | None = None,
    ) -> None:
        # Whatever can fail comes first, so that a refusal leaves the Stage as it was.
        ready = self._upcoming
        race = (
            ready
            if ready and not script and ready.is_plain(scenario, run)
            else Race(scenario, run, script, recorded(scenario, run) if recorded else ())
        )
        self.truth = scenario.analysis(run)
        if self._owns_recordings:  # a hidden pane may hold one, and so its process, for long
            for recording in self.recordings:
                recording.close()
        self._owns_recordings = True
        self.scenario, self.run, self.race = scenario, run, race
        self.original = self.earlier = None
        self.person = self._new_person()
        self._upcoming, self.recorder.side_job = None, ([], 0)
        self._reported: set[Racer] = set()
        self._round_left = self.asked = 0
        self._index_left = scenario.featured
        self._frame_builders = defaultdict(FrameBuilder)

    def _add_what_if(self, script: Script) -> str:
        """Returns a sentence on the later ones, which it ends."""
        later = [f"{t:,}" for t in self.race.script.what_ifs if t > script.what_ifs[-1]]
        self.branch(script)
        if len(later) > 1:
            return f"The later what-ifs, in rounds {word_list(later)}, have ended."
        return f"The later what-if, in round {later[0]}, has ended." if later else ""

    def _keep_step_in_round(self) -> None:
        self.playhead.steps_left = min(self.playhead.steps_left, self.track.steps - 1)

    def _follow(self, race: Race, original: Race | None) -> None:
        self.race, self.original, self.earlier = race, original, None
        if self.racer.index is not None:
            self.racer = race.racers[self.racer.index]

    def _new_person(self) -> Racer:
        self.rivals_revealed = False
        script = (self.original or self.race).script
        return Racer(Human.title, None, Recording(self.scenario, Player(Human), self.run, script))
