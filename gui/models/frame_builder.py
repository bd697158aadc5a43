"""From the Stage's state to the Frame that its panels draw."""

from typing import TYPE_CHECKING

from banditorium.engine.errors import PolicyError
from banditorium.engine.explain.scene import Status
from banditorium.engine.playback.playhead import BEFORE_PULL, LEARN
from banditorium.engine.playback.race import Racer
from banditorium.engine.replay.round_report import RoundReport

from .frame import Frame, scene_of

if TYPE_CHECKING:
    from .stage import Stage

_STATUS_SECONDS = 0.5


class FrameBuilder:
    """It caches the last round's report, which is slow to rebuild, and the statuses last shown."""

    def __init__(self) -> None:
        self._cached: tuple[Racer, RoundReport] | None = None
        self._statuses: tuple[Racer, tuple[Status | None, ...]] | None = None
        self._status_age = 0.0

    def advance(self, seconds: float) -> None:
        self._status_age += seconds

    def take(self, stage: "Stage") -> Frame:
        playhead, track, racer = stage.playhead, stage.track, stage.racer
        if playhead.round > track.last:
            playhead.jump(track.last)
        shown = min(playhead.round, track.recorded)
        report = self._report(stage, shown)
        arrived = shown == playhead.round
        steps_left = playhead.steps_left if arrived else LEARN
        fast = playhead.fast or not arrived
        by_hand = racer is stage.person
        secret = by_hand and stage.is_secret(shown - (steps_left > LEARN))
        policy = racer.recording.player.policy
        return Frame(
            scenario=stage.scenario,
            racer=racer,
            rivals=() if secret else tuple(other for other in stage.policies if other is not racer),
            originals=tuple(stage.original.racers) if stage.original and not secret else (),
            report=report,
            goal=playhead.round,
            steps_left=steps_left,
            progress=playhead.progress if arrived else 1.0,
            stepping=not playhead.whole_round and steps_left > LEARN,
            asking=arrived and stage.asking,
            fast=fast,
            standings=self._steady_statuses(stage, report, steps_left, fast),
            truth=stage.truth if stage.truth_shown else None,
            realised=stage.realised,
            shows_pseudo_rewards=stage.hints if by_hand else policy.uses_pseudo_rewards,
            game_length=stage.game_length,
            secret=secret,
            page=stage.page,
        )

    def _report(self, stage: "Stage", t: int) -> RoundReport | None:
        if not t:
            return None
        if not self._cached or self._cached[0] is not stage.racer or self._cached[1].round != t:
            try:
                self._cached = stage.racer, stage.racer.recording.report(t)
            except PolicyError as error:  # a student's code that does not do the same thing twice
                stage.recorder.failures.setdefault(stage.racer.recording, str(error))
                stage.playhead.jump(0)
                return None
        return self._cached[1]

    def _steady_statuses(
        self, stage: "Stage", report: RoundReport | None, steps_left: int, fast: bool
    ) -> tuple[Status | None, ...]:
        """At speed, statuses are held for a while, so that the badges never flicker."""
        if fast:  # show the standing before the pull, as the winner changes every round
            steps_left = min(BEFORE_PULL, stage.track.steps - 1)
        held = self._statuses
        if not (fast and held and held[0] is stage.racer and self._status_age < _STATUS_SECONDS):
            scene = scene_of(report, steps_left, stage.scenario.bandit.problem.arms)
            held = self._statuses = stage.racer, scene.statuses
            self._status_age = 0.0
        return held[1]
