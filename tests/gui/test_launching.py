"""The program as a whole, in a process of its own and without a display."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from banditorium.gui.widgets.theme import DARK

MAIN = Path(__file__).parents[2] / "main.py"
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")


def run(*words, **variables):
    kept = {name: value for name, value in os.environ.items() if name not in DISPLAY_VARIABLES}
    command = [sys.executable, MAIN, *map(str, words)]
    return subprocess.run(
        command,
        env=kept | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=False,
    )


@pytest.mark.slow
def test_without_a_display_it_plays_in_the_terminal():
    result = run() if sys.platform == "linux" else run(QT_QPA_PLATFORM="none")
    assert result.returncode == 0
    assert "no display" in result.stderr
    assert "snapshot" in result.stderr
    assert "Arm 1: at best 3.00 < 5.00" in result.stdout
    assert "UCB1 after 20,000 rounds" in result.stdout


@pytest.mark.slow
def test_a_snapshot_is_a_picture_of_the_window(tmp_path):
    pictures = []
    for step in (2, 3):
        path = tmp_path / f"{step}.png"
        options = "--round", 40, "--step", step, "--size", "1024x768", "--theme", "dark"
        result = run("snapshot", "case-2", *options, "--policy", "ucb1", "-o", path)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
        pictures.append(QImage(str(path)))
    assert pictures[0].size().toTuple() == (1024, 768)
    assert pictures[0].pixelColor(400, 5).name() == DARK.card
    assert pictures[0] != pictures[1]


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
@pytest.mark.quick_every(3)
def test_run_draws_its_plot(tmp_path, name, start):
    result = run("run", "report-fig-4", "--runs", 8, "--rounds", 60, "--plot", tmp_path / name)
    assert (result.returncode, result.stderr) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == [name]
    picture = (tmp_path / name).read_bytes()
    assert picture.startswith(start)
    assert name != "a.svg" or b"Mean cumulative pseudo-regret, 8 runs" in picture


@pytest.mark.slow
def test_a_snapshot_of_an_experiment(tmp_path):
    for screen in ("stage", "experiment"):
        options = "--rounds", 60, "--screen", screen, "-o", tmp_path / f"{screen}.png"
        assert run("snapshot", "two-coins", *options).returncode == 0
    assert QImage(str(tmp_path / "stage.png")) != QImage(str(tmp_path / "experiment.png"))


@pytest.mark.parametrize(
    ("options", "name", "cause"),
    [
        (("--round", 20_001), "a.png", "past the scenario's 20,000 rounds"),
        (("--policy", "ucb"), "a.png", 'Did you mean "ucb1"'),
        (("--round", 1, "--step", 5), "a.png", "has 4 steps"),
        ((), "a.doc", "must end in .png"),
        ((), "missing/a.png", "cannot be written"),
    ],
)
@pytest.mark.quick_every(4)
def test_a_bad_snapshot_is_refused(tmp_path, options, name, cause):
    result = run("snapshot", "case-2", *options, "-o", tmp_path / name)
    assert result.returncode == 2
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_window_starts_without_the_slow_imports():
    slow = "bandits.formulas", "experiment", "theory", "io.data.reading", "explain.lucb"
    slow += "explain.stopping", "io.writing", "replay.run_query", "simulation.adversary"
    code = "import sys, banditorium.gui.app.launch; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "banditorium.engine.simulation.loop" in loaded
    assert [name for name in slow if f"banditorium.engine.{name}" in loaded] == []


GARBAGE_MADE_ON_A_THREAD = """
import threading, weakref
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from banditorium.gui.app.launch import keep_responsive

QApplication(["", "-platform", "offscreen"])
keep_responsive()
loop, garbage, kept = QEventLoop(), QTimer(), []
garbage.cycle = garbage
gone = weakref.ref(garbage, lambda _: (print(threading.current_thread().name), loop.quit()))
del garbage
worker = threading.Thread(target=lambda: kept.extend([] for _ in range(100_000)))
worker.start()
worker.join()
QTimer.singleShot(10_000, loop.quit)
loop.exec()
assert gone() is None
"""


@pytest.mark.slow
def test_qt_objects_are_collected_on_the_windows_thread():
    command = [sys.executable, "-c", GARBAGE_MADE_ON_A_THREAD]
    assert subprocess.check_output(command, cwd=MAIN.parent, text=True) == "MainThread\n"
