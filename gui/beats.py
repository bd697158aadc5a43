"""Between a beat and the session, once the beat's study is open."""

from dataclasses import replace
from typing import TYPE_CHECKING

from banditorium.engine.study.study import PlotOptions

if TYPE_CHECKING:
    from banditorium.engine.lessons.fact_source import FactSource
    from banditorium.engine.lessons.lesson import Beat, Lesson

    from .session import Session


def show(session: "Session", lesson: "Lesson", number: int) -> None:
    """Set every screen as the beat has it, and start recording the next beat's run."""
    beat, stage, experiment = lesson.beats[number], session.stage, session.experiment
    stage.return_to_original()
    session.apply_view_state(beat.view_state)
    options = beat.study.plot or PlotOptions()
    experiment.options = replace(options, realised=options.realised or beat.view_state.realised)
    experiment.table_shown = beat.point != "plot"
    if experiment.job and experiment.job.stopped:
        experiment.job.go_on()
    if beat.play:
        stage.playhead.play_at(beat.play, stage.track)
    for upcoming in lesson.beats[number + 1 : number + 2]:
        view_state = upcoming.view_state
        stage.prepare(upcoming.study.panels[view_state.panel], view_state.run, view_state.round)


def source_of(session: "Session", beat: "Beat") -> "FactSource":
    """What is known so far of the beat's own run, unless the user has wandered off it."""
    from banditorium.engine.lessons.fact_source import FactSource

    race = session.stage.original or session.stage.race
    on_run = race.is_plain(beat.study.panels[beat.view_state.panel], beat.view_state.run)
    results = (
        session.experiment.findings().results if session.study.panels is beat.study.panels else ()
    )
    return FactSource(beat.study, beat.view_state, race.recordings if on_run else (), results)
