"""What goes into a saved file. It never names code."""

from dataclasses import replace

from engine.bandits import Independent
from engine.own import roster
from engine.reading.bandit import read_bandit
from engine.study import Study

from ..session import EXPERIMENT, Session
from ..stage import posing


def to_save(session: Session) -> Study:
    """A file that was opened as a moment stays one: the present one."""
    return with_moment(session) if session.is_moment else roster.without(_with_plot(session))


def with_moment(session: Session) -> Study:
    """The study, to open again exactly here."""
    study, stage = _with_plot(session), session.stage
    bandit = stage.scenario.bandit
    if isinstance(bandit, Independent) and bandit.fixed_means is None and not bandit.per_run:
        # Drawn means come from the random streams too.
        keys = {k: v for k, v in bandit.spec().items() if k not in ("arms", "draw", "around")}
        means = bandit.means(stage.scenario.chance())[:, 0] + bandit.rules.origin
        fixed = read_bandit(keys | {"means": means})
        study = study.revised(session.lab.panel, replace(stage.scenario, bandit=fixed))
    moment = posing.moment_of(stage, session.current_pose())
    return replace(roster.without(study), moment=roster.built_ins_only(moment, stage.scenario))


def _with_plot(session: Session) -> Study:
    """Saved from the Experiment, a study opens there again, with the same plot."""
    study = session.study
    with_plot = study.plot or session.screen == EXPERIMENT
    return replace(study, plot=session.lab.options) if with_plot else study
