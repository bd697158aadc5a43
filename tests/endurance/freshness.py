"""Whether the numbers on screen are the ones that the engine gives afresh."""

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from banditorium.engine.bandits.analysis import analyze
from banditorium.engine.core.axis_scale import short
from banditorium.engine.core.number_format import NumberFormat, regret_text, with_error
from banditorium.engine.experiment import run
from banditorium.engine.experiment.stops import stop_texts
from banditorium.engine.io.reading.bandit import read_bandit
from banditorium.engine.replay.recording import Recording
from banditorium.engine.theory import verdict_of
from banditorium.gui.models.screen_key import ScreenKey
from banditorium.gui.widgets import scroll_area

MOST_ROUNDS_REPLAYED, MOST_PULLS_AVERAGED, MOST_PULLS_AWAITED = 2000, 2_000_000, 50_000


def check(window):
    """Fails on a stale number. Returns what was compared with the engine, if anything."""
    session = window.session
    assert session.study.panels[session.document.panel] == session.stage.scenario
    if window.childAt(window.rect().center()) in (
        window.overlays.key_sheet,
        window.overlays.about,
        window.overlays.blank,
    ):
        return None
    if window.imports.preview and window.imports.preview.isVisible():
        return None
    if session.progress.slide_shown:  # the screen behind it catches up when it is shown
        return None
    checks = {
        ScreenKey.STAGE: check_stage,
        ScreenKey.EXPERIMENT: check_experiment,
        ScreenKey.BANDIT: check_editor,
    }
    return checks[session.screen](window) if session.screen in checks else None


def pulls_in(scenario):
    return scenario.runs * scenario.rounds * len(scenario.players)


def is_worth_waiting_for(window):
    """A short experiment is in view and under way, and can be compared once it ends."""
    session, job = window.session, window.session.experiment.job
    return (
        session.screen == ScreenKey.EXPERIMENT
        and sum(map(pulls_in, session.study.scenarios)) <= MOST_PULLS_AWAITED
        and bool(job and not job.stopped)
        and (not job.ended or window.screens.experiment.timer.isActive())
    )


def in_view(widget):
    """What is scrolled out of sight is not painted."""
    return widget.isVisible() and not scroll_area.in_view(widget, widget.rect()).isEmpty()


def words_on(widget):
    """They must not be waiting for a paint that nobody asked for."""
    for _ in range(6):  # each level of nested layouts asks the next, and then comes the paint
        QApplication.sendPostedEvents()
    canvases = [w for w in (widget, *widget.findChildren(QWidget)) if hasattr(w, "drawn_texts")]
    canvases = [canvas for canvas in canvases if in_view(canvas)]
    before = [drawn.words for canvas in canvases for drawn in canvas.drawn_texts]
    widget.repaint()
    after = [drawn.words for canvas in canvases for drawn in canvas.drawn_texts]
    assert before == after, (set(before) - set(after), set(after) - set(before))
    return before


def check_stage(window):
    stage, screen = window.stage, window.screens.stage
    playhead, racer = stage.playhead, stage.racer
    t = playhead.round
    if playhead.moving or not 0 < t <= min(MOST_ROUNDS_REPLAYED, stage.track.recorded):
        return None
    if screen.timer.isActive():
        screen.tick()
    assert screen.frame.round == t
    if racer.index is None or racer.recording in stage.recorder.failures:
        return None
    script, done = stage.race.script, screen.frame.rounds_done
    player = window.session.study.panels[window.session.document.panel].players[racer.index]
    fresh = Recording(stage.scenario, player, stage.run, script, script.choices.get(racer.index))
    fresh.complete(t)
    problem = stage.scenario.bandit.problem
    arms = fresh.arms[:done]
    if player.per_state:  # only the copy of this round's state is shown
        states = np.array([fresh.context(each)[0] for each in range(1, t + 1)])
        arms = arms[states[:done] == states[-1]]
    pulls = np.bincount(arms, minlength=problem.arms)
    assert screen.frame.stats.pulls.tolist() == pulls.tolist()
    words = words_on(screen)
    if in_view(screen.regret.plot):
        regret = fresh.regret(np.array([done]), stage.realised)[0]
        assert {regret_text(regret, problem), short(regret)} & set(words), (regret, words)
    return "a run"


def check_experiment(window):
    experiment, screen = window.session.experiment, window.screens.experiment
    findings = screen.findings
    if findings.setting:  # rough, and said to be so
        return None
    assert (
        experiment.failure
        or findings.study.panels[findings.panel].bandit is window.stage.scenario.bandit
    )
    scenario, result = window.stage.scenario, findings.results[findings.panel]
    small = pulls_in(scenario) <= MOST_PULLS_AVERAGED
    built_ins = all(
        player.policy.__module__.startswith("banditorium.engine.p") for player in scenario.players
    )
    if not (small and built_ins and result and result.reached == scenario.rounds):
        return None
    if not in_view(screen.table):
        return None
    words, fmt = words_on(screen.table), NumberFormat.for_rewards(scenario.bandit.problem)
    for policy in run(scenario).policies:
        if findings.is_about_stops:
            if policy.stops:
                stopped, when, wrong = stop_texts(policy.stops)
                # A narrow table may have room for only the column that is plotted.
                if findings.show.endswith("stopped") or has_start(words, "stopped"):
                    assert has_cell(words, stopped)
                if findings.show.endswith("stop-round") or has_start(words, "stop round"):
                    assert policy.stops.never == scenario.runs or has_start(words, when)
                if findings.show.endswith("wrong") or has_start(words, "wrong"):
                    assert has_cell(words, wrong)
            continue
        regret = policy.regret_of_kind(experiment.options.realised)
        assert has_cell(words, with_error(regret.mean[-1], regret.se[-1], fmt))
    return "an experiment"


def has_start(words, start):
    return any(word.startswith(start) for word in words)


def has_cell(words, wanted):
    """A narrow cell may be cut short."""
    return any(wanted.startswith(word.rstrip("…")) for word in words if word[0] == wanted[0])


def check_editor(window):
    editor, stage = window.session.editor, window.stage
    if editor.busy or editor.error:
        return None
    truth = analyze(
        read_bandit(editor.spec), stage.scenario.random_source(stage.run), editor.beliefs
    )
    assert np.array_equal(truth.means, stage.truth.means)
    assert (
        window.screens.editor.verdict.conclusion.text()
        == verdict_of(stage.scenario, truth, sweeps=window.session.study.sweeps).conclusion
    )
    words_on(window.screens.editor)
    return "an analysis"
