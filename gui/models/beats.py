"""Between a beat and the session, once the beat's study is open."""

from dataclasses import replace
from typing import TYPE_CHECKING

from banditorium.engine.study.study import PlotOptions

if TYPE_CHECKING:
    from banditorium.engine.lessons.fact_source import Source
    from banditorium.engine.lessons.lesson import Beat, Lesson

    from .session import Session


def show(session: "Session", lesson: "Lesson", number: int) -> None:
    """Set every screen as the beat has it, and start recording the next beat's run."""
    beat, stage, lab = lesson.beats[number], session.stage, session.lab
    stage.return_to_original()
    session.take_pose(beat.pose)
    options = beat.study.plot or PlotOptions()
    lab.options = replace(options, realised=options.realised or beat.pose.realised)
    lab.table_shown = beat.point != "plot"
    if lab.job and lab.job.stopped:
        lab.job.go_on()
    if beat.play:
        stage.playhead.play_at(beat.play, stage.track)
    for upcoming in lesson.beats[number + 1 : number + 2]:
        pose = upcoming.pose
        stage.prepare(upcoming.study.panels[pose.panel], pose.run, pose.round)


def source_of(session: "Session", beat: "Beat") -> "Source":
    """What is known so far of the beat's own run, unless the user has wandered off it."""
    from banditorium.engine.lessons.fact_source import Source

    race = session.stage.original or session.stage.race
    on_run = race.is_plain(beat.study.panels[beat.pose.panel], beat.pose.run)
    results = session.lab.findings().results if session.study.panels is beat.study.panels else ()
    return Source(beat.study, beat.pose, race.recordings if on_run else (), results)
