"""What can be read from the Stage. Its subclass `Stage` has the methods that change it."""

from banditorium.engine.bandits.analysis import Analysis
from banditorium.engine.explain import explainer_of
from banditorium.engine.playback.playhead import BEFORE_PULL, Playhead, Track
from banditorium.engine.playback.race import Race, Racer
from banditorium.engine.playback.recorder import Recorder
from banditorium.engine.replay.recording import Recording
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.view_state import PAGES

LOOK_AHEAD = 50_000
LONGEST_GAME, SHORT_GAME = 100, 50


class StageState:
    scenario: Scenario
    run: int
    truth: Analysis
    race: Race
    original: Race | None
    """The race as it ran before any what-if."""
    racer: Racer
    """The one that is chosen, whose steps the playhead follows."""
    person: Racer
    rivals_revealed: bool
    asked: int
    """The round whose pull the audience is to guess."""

    def __init__(self) -> None:
        self.playhead, self.recorder = Playhead(), Recorder()
        self.truth_shown = self.hints = self.realised = self.in_lesson = False
        self.hidden_panes: frozenset[str] = frozenset()
        self.enlarged, self.page = "", PAGES[0]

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

    @property
    def asking(self) -> bool:
        place = self.playhead.round, self.playhead.steps_left
        return place == (self.asked, BEFORE_PULL) and not self.playhead.playing

    @property
    def track(self) -> Track:
        return self.track_of(self.racer)

    def track_of(self, racer: Racer) -> Track:
        recording = racer.recording
        stopped = racer is self.person or recording in self.recorder.failures
        last = recording.length if stopped else recording.rounds
        lengths = [] if racer is self.person else self.recorder.behind(self.recordings, last)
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
