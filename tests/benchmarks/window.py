"""Times the real window at 1920×1080. It needs a screen of that size, such as Xvfb's.

python -m tests.benchmarks.window [frames] [busy] [jumps] [experiment] [drags] [beats] [start]
"""

import compileall
import gc
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import library
from engine.policies import KINDS
from engine.reading.bandit import read_bandit
from engine.study import Study
from gui.launch import warm_up
from gui.shell.window import Window
from gui.stage.playhead import SPEEDS
from tests.engine.builders import parse_scenario

MILLION = 1_000_000
DATA = tempfile.TemporaryDirectory()


class TimedWindow(Window):
    """Notes when each frame reached the screen, and how long its painting took."""

    def __init__(self, scenario):
        self.frames, self.paint_seconds = [], []
        super().__init__(
            scenario if isinstance(scenario, Study) else Study.of(scenario), data=Path(DATA.name)
        )
        self.resize(1920, 1080)
        self.show()
        QTest.qWaitForWindowExposed(self)
        self.activateWindow()
        gc.freeze()  # as gui.launch does
        wait(0.3)

    def event(self, event):
        start = time.perf_counter()
        handled = super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.frames.append(time.perf_counter())
            self.paint_seconds.append(self.frames[-1] - start)
        return handled


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def long_case_2():
    return replace(library.load("case-2"), rounds=MILLION)


def random_table(arms):
    rewards = np.random.default_rng(arms).integers(0, 9, (arms, 8)).tolist()
    policies = "".join(f'[[policy]]\nkind = "{kind}"\n' for kind in KINDS)
    bandit = f'[bandit]\nkind = "table"\nprobabilities = {[0.125] * 8}\nrewards = {rewards}\n'
    return parse_scenario(f"rounds = {MILLION}\n{bandit}{policies}")


def press(window, *keys):
    for key in keys:
        QTest.keySequence(window, QKeySequence(key))


class FrameClock:
    """A frame is a turn of the frame timer with whatever painting it caused: between two
    animations, nothing needs painting."""

    def __init__(self, timer):
        self._timer, self.ticks = timer, []

    def __enter__(self):
        self._connection = self._timer.timeout.connect(
            lambda: self.ticks.append(time.perf_counter())
        )
        return self

    def __exit__(self, *error):
        self._timer.disconnect(self._connection)
        self.gaps = np.diff(self.ticks)

    def __str__(self):
        return (
            f"{1 / self.gaps.mean():.1f} frames/s, p99 {1000 * np.percentile(self.gaps, 99):.1f} ms"
        )


def play(window, speed, seconds):
    playhead = window.stage.playhead
    playhead.set_speed(speed)
    first = playhead.round
    with FrameClock(window.stage_screen.timer) as clock:
        press(window, "Space")
        wait(seconds)
    playhead.pause()
    return clock, (playhead.round - first) / clock.gaps.sum()


def frames():
    cases = [("Case 2, C-UCB", long_case_2(), "c-ucb", SPEEDS)]
    five = replace(library.load("five-arms"), rounds=MILLION)
    cases.append(("five arms, Thompson", five, "thompson", (1, 100, SPEEDS[-1])))
    cases += [
        (f"{arms} arms, {kind}", random_table(arms), kind, (1, 100, SPEEDS[-1]))
        for arms in (10, 50)
        for kind in ("c-ucb", "thompson")
    ]
    for name, scenario, kind, speeds in cases:
        for speed in speeds:
            window = TimedWindow(scenario)
            stage = window.stage
            stage.view(next(r for r in stage.policies if r.recording.player.policy.kind == kind))
            clock, rounds = play(window, speed, 3)
            print(f"{name:20} asked for {speed:<5}: {clock}, {rounds:,.1f} rounds/s")
            window.close()


def busy():
    results = {}
    for state in ("busy", "idle"):
        window = TimedWindow(long_case_2())
        if state == "idle":
            while window.stage.track.recorded < 50_000:
                wait(0.1)
            window.stage.recorder.close()
        clock, _ = play(window, 100, 2.5)
        assert window.stage.track.recorded < 50_000 or state == "idle", "the worker ran out of work"
        results[state] = (
            1000 * clock.gaps.mean(),
            1000 * statistics.mean(window.paint_seconds[-100:]),
        )
        print(
            f"worker {state}: {results[state][0]:.1f} ms a frame, {results[state][1]:.1f} painting"
        )
        window.close()
    frame, paint = np.divide(results["busy"], results["idle"])
    print(f"busy / idle: {frame:.2f}× a frame, {paint:.2f}× its painting")


def experiment():
    window = TimedWindow(library.load_study("case-2"))
    warm_up(window)
    wait(2)
    screen, session = window.experiment_screen, window.session

    def first_curve_ms(act):
        start = time.perf_counter()
        act()
        while not all(screen.findings.results):
            wait(0.002)
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)

    print(f"first curve on opening the screen: {first_curve_ms(lambda: press(window, 'X')):.0f} ms")
    for name in ("case-2", *library.built_in("figures")):
        session.open(library.load_study(name))
        window.mirror()
        times = []
        for _ in range(5):
            wait(0.2)
            times.append(first_curve_ms(lambda: press(window, "N")))
        with FrameClock(screen.timer) as clock:
            while screen.timer.isActive():
                wait(0.02)
        print(
            f"{name:16} first curve after a change: worst {max(times):3.0f} ms; then {clock}; "
            f"done in {session.lab.job.seconds:.1f} s"
        )
    session.open(library.load_study("report-fig-1").overridden(rounds=MILLION))
    window.mirror()
    for keys in ("", "H I I U", "Right Right Right", "Right Right"):
        press(window, *keys.split())
        with FrameClock(screen.timer) as clock:
            wait(3)
        print(f"{screen.findings.options.show} after keys {keys!r}: {clock}")
    times = [answer_ms(window, lambda: press(window, "Right")) for _ in range(30)]
    print(f"next plot while running: median {np.median(times):.1f} ms, worst {max(times):.1f}")
    session.open(Study.of(long_case_2()))
    window.mirror()
    press(window, "X")
    for speed in (1, 100, SPEEDS[-1]):
        clock, rounds = play(window, speed, 3)
        assert not session.lab.job.ended
        print(f"Stage during an experiment, asked for {speed}: {clock}, {rounds:,.0f} rounds/s")
    window.close()


def answer_ms(window, act):
    start = time.perf_counter()
    act()
    QApplication.sendPostedEvents()
    QApplication.sendPostedEvents()
    assert window.frames[-1] > start, "nothing was painted"
    return 1000 * (window.frames[-1] - start)


def jumps():
    window = TimedWindow(long_case_2())
    stage, screen = window.stage, window.stage_screen
    stage.playhead.set_speed(SPEEDS[-1])
    start = time.perf_counter()
    QTest.keyClick(window, Qt.Key.Key_Space)
    while stage.playhead.round < MILLION:
        wait(0.2)
    print(f"a million rounds at top speed: {MILLION / (time.perf_counter() - start):,.0f} rounds/s")
    print(f"memory then: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
    keys = {
        "step back": Qt.Key.Key_Left,
        "step on": Qt.Key.Key_Right,
        "round back": Qt.Key.Key_Up,
        "next policy": Qt.Key.Key_P,
        "reveal truth": Qt.Key.Key_T,
        "settings": Qt.Key.Key_S,
        "theme": Qt.Key.Key_D,
    }
    for name, key in keys.items():
        times = [answer_ms(window, lambda key=key: QTest.keyClick(window, key)) for _ in range(40)]
        print(
            f"{name} near round 1,000,000: median {np.median(times):.1f} ms, worst {max(times):.1f}"
        )
    rounds = [*np.random.default_rng(1).integers(1, MILLION, 200).tolist(), MILLION]
    times = [answer_ms(window, lambda t=t: screen.timeline.scrubbed.emit(t)) for t in rounds]
    print(f"jump: median {np.median(times):.1f} ms, worst {max(times):.1f}")
    times = [answer_ms(window, lambda: QTest.keyClick(window, Qt.Key.Key_N)) for _ in range(20)]
    print(f"new seed: median {np.median(times):.1f} ms, worst {max(times):.1f}")
    window.close()


def drags():
    random = np.random.default_rng(5)
    rewards = random.integers(0, 30, (10, 100)).astype(float)
    large = read_bandit({"kind": "table", "probabilities": np.full(100, 0.01), "rewards": rewards})
    case_1 = library.load("case-1")
    for name, scenario in (("Case 1", case_1), ("10 × 100", replace(case_1, bandit=large))):
        window = TimedWindow(scenario)
        warm_up(window)
        press(window, "Ctrl+3")
        wait(2)
        graph, times = window.editor_screen.graph, []
        x = graph.columns.box(1).center().x()
        heights = np.tile(np.linspace(graph.bars.top(), graph.bars.bottom(), 12), 8)
        QTest.mousePress(graph, Qt.MouseButton.LeftButton, pos=QPoint(x, graph.bars.center().y()))
        for y in heights:
            before, start = window.stage.truth, time.perf_counter()
            QTest.mouseMove(graph, QPoint(x, y))
            while window.stage.truth is before:
                wait(0.001)
            QApplication.sendPostedEvents()
            times.append(1000 * (time.perf_counter() - start))
            wait(0.016)
        print(f"{name}: drag to screen: median {np.median(times):.1f} ms, worst {max(times):.1f}")
        window.close_anyway()


def beats():
    """Every beat of every lesson, with a second to read each."""
    window = TimedWindow(library.load("case-2"))
    warm_up(window)
    wait(2)
    session, answers, rounds, curves = window.session, {}, {}, {}
    for name in library.lessons():
        window.desk.open(name)
        while window.desk.errands.busy:
            wait(0.01)
        for number in range(2, len(session.lesson.beats) + 1):
            wait(1)
            beat, start = f"{name[:2]}.{number}", time.perf_counter()
            answers[beat] = answer_ms(window, lambda: press(window, "PgDown"))
            if session.screen == "Experiment":
                while not all(window.experiment_screen.findings.results):
                    wait(0.002)
                QApplication.processEvents()
                curves[beat] = 1000 * (time.perf_counter() - start)
            elif session.screen == "Stage":
                while window.stage_screen.frame.round < session.beat.pose.round:
                    wait(0.002)
                rounds[beat] = 1000 * (time.perf_counter() - start)
    for what, times in (("answer", answers), ("its round", rounds), ("first curve", curves)):
        worst = ", ".join(f"{times[b]:.0f} ({b})" for b in sorted(times, key=times.get)[-3:])
        print(f"{len(times)} beats, {what}: median {np.median([*times.values()]):.0f} ms, {worst}")
    window.close_anyway()


EXIT_ON_FIRST_FRAME = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
def watch(application=None, run=QApplication.exec):
    watcher = Watcher()
    for window in QApplication.topLevelWidgets():
        for widget in (window, *window.findChildren(QWidget)):
            widget.installEventFilter(watcher)
    run()
QApplication.exec = watch
"""
BARE = """
import pyqtgraph
application = QApplication([])
plot = pyqtgraph.PlotWidget()
plot.plot([0, 1], [0, 1])
plot.resize(1920, 1080)
plot.show()
application.exec()
"""


def start():
    compileall.compile_dir(
        Path(__file__).parents[2], quiet=1, rx=re.compile(r"\.venv")
    )  # as any first run does
    programs = {"bare pyqtgraph window": BARE, "Banditorium": "import main; main.main([])"}
    times = {name: [] for name in programs}
    for _ in range(9):
        for name, program in programs.items():
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", EXIT_ON_FIRST_FRAME + program], check=True, timeout=30
            )
            times[name].append(time.perf_counter() - began)
    bare, ours = map(statistics.median, times.values())
    print(f"first frame: {ours:.2f} s against {bare:.2f} s for a bare window, {ours / bare:.2f}×")


if __name__ == "__main__":
    application = QApplication([])
    parts = {part.__name__: part for part in (jumps, frames, busy, experiment, drags, beats, start)}
    for name in sys.argv[1:] or parts:
        parts[name]()
