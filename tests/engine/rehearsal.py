"""A beat's numbers, worked out with no window."""

from collections.abc import Callable, Sequence

from banditorium.engine.experiment import Result, run
from banditorium.engine.lessons.fact_source import Source
from banditorium.engine.lessons.lesson import Beat
from banditorium.engine.replay.recording import Recording
from banditorium.engine.simulation.scenario import Scenario


def rehearse(beat: Beat, average: Callable[[Scenario], Result] = run) -> Source:
    pose, scenario = beat.pose, beat.study.panels[beat.pose.panel]
    recordings = [Recording(scenario, player, pose.run) for player in scenario.players]
    for recording in recordings:
        recording.complete(pose.round)
    results: Sequence[Result] = (
        [*map(average, beat.study.panels)] if pose.screen == "experiment" else ()
    )
    return Source(beat.study, pose, recordings, results)
