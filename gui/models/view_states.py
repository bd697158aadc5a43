"""Between the Stage and a Pose or a saved moment."""

from banditorium.engine.core import limits
from banditorium.engine.simulation.script import Script
from banditorium.engine.study.view_state import PANELS, Pose, SavedMoment

from .stage import Stage


def pose_of(stage: Stage, screen: str, panel: int) -> Pose:
    playhead = stage.playhead
    return Pose(
        screen=screen,
        panel=panel,
        run=stage.run,
        policy=stage.racer.index,
        round=playhead.round,
        step=stage.track.steps - playhead.steps_left if playhead.steps_left else 0,
        show=tuple(panel for panel in PANELS if panel not in stage.hidden_panels),
        enlarged=stage.enlarged,
        page=stage.page,
        truth=stage.truth_shown,
        realised=stage.realised,
        hints=stage.hints,
        predict=stage.asking,
    )


def take_pose(stage: Stage, pose: Pose) -> None:
    """The Stage must have the pose's run open."""
    person = pose.policy is None
    stage.view(stage.person if pose.policy is None else stage.policies[pose.policy])
    stage.hidden_panels = frozenset(PANELS) - set(pose.show)
    stage.enlarged, stage.page, stage.asked = pose.enlarged, pose.page, 0
    stage.truth_shown, stage.realised, stage.hints = pose.truth, pose.realised, pose.hints
    steps = stage.track.steps
    stage.jump(pose.round or stage.track.last * person, steps - (pose.step or steps))
    if pose.predict and pose.round:
        stage.ask(pose.round)


def moment_of(stage: Stage, pose: Pose) -> SavedMoment:
    """With every outcome and choice so far, as another numpy may draw other numbers."""
    original, own = stage.original or stage.race, stage.person.recording
    branch = stage.race.script if stage.original else None
    rounds = max(pose.round, own.length, *(branch.what_ifs if branch else ()), 1)
    source = original.recordings[0]
    limits.require_at_most(
        rounds * source.outcome(1).size, limits.SAVED_NUMBERS, "numbers in a saved moment"
    )
    script = Script(source.outcomes(rounds), original.choices(rounds))
    if branch:
        branch = Script(script.outcomes, stage.race.choices(rounds), branch.swaps, branch.what_ifs)
    return SavedMoment(pose, script, branch, own.arms[: own.length].copy(), stage.rivals_revealed)


def restore(stage: Stage, moment: SavedMoment) -> None:
    """The Stage must have the moment's original run open."""
    stage.replay_person(moment.own_pulls, moment.rivals_revealed)
    if moment.branch:
        stage.branch(moment.branch, anew=True)
    take_pose(stage, moment.pose)
