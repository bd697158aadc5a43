"""Exports, read back by other libraries."""

import csv
import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from banditorium.engine import library
from banditorium.engine.experiment import Experiment
from banditorium.engine.io.reading.bandit import read_bandit
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.gui.files.export.slide import stage_slide
from banditorium.gui.widgets.theme import LIGHT
from tests.gui.test_experiment import SMALL, regrets
from tests.gui.test_numbers import GAPS, history

LONG_SWEEP = """
rounds = 50000
runs = 200
bandit = { kind = "bernoulli", means = [0.4, 0.6] }
policy = [{ kind = "epsilon-greedy" }]
sweep = { over = "epsilon", values = [0.2, 0.3] }
"""


def export(user, *entries):
    user.press("F10")
    user.choose("Export", *entries)


def finish_as(user, path):
    user.name_file(path)
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy, timeout=60_000)
    assert user.message == f"Saved as {path.name}."


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\N{BYTE ORDER MARK}"  # or Excel would take the local code page
        return list(csv.DictReader(file))


@pytest.mark.parametrize("subject", ["The whole Stage", "The regret", "The words", "The timeline"])
@pytest.mark.quick_every(3)
def test_a_picture_has_slide_size_whatever_the_windows(launch, tmp_path, subject):
    user = launch(size=(1024, 768))
    user.go_to(40)
    before = user.picture()
    export(user, "Save a picture of", subject)
    finish_as(user, tmp_path / "slide.png")
    with Image.open(tmp_path / "slide.png") as image:
        assert image.size == (1920, 1080)
        assert len(image.getcolors(10**6)) > 50
    user.press("Esc")
    assert user.picture() == before


def test_an_svg_keeps_names_as_text(launch, tmp_path):
    bandit = read_bandit({"kind": "bernoulli", "means": [0.2, 0.8], "names": ["<b>x</b>", "価格"]})
    user = launch(replace(SMALL, bandit=bandit))
    user.go_to(9)
    export(user, "Save a picture of", "The machines")
    finish_as(user, tmp_path / "slide.svg")
    texts = {
        "".join(node.itertext()).strip()
        for node in ElementTree.parse(tmp_path / "slide.svg").iter()
    }
    assert {"<b>x</b>", "価格"} <= texts


def test_a_picture_goes_to_the_clipboard(user):
    export(user, "Copy a picture of", "The evidence")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_rounds_become_an_animation(user, tmp_path):
    export(user, "Rounds as an animated GIF…")
    user.type_into("Rounds to export", "4 to 5")
    finish_as(user, tmp_path / "pulls.gif")
    with Image.open(tmp_path / "pulls.gif") as image:
        assert (image.size, image.n_frames) == ((1280, 720), 12)


def test_a_cancelled_export_leaves_nothing(launch, tmp_path):
    user = launch(replace(library.load(), rounds=900_000))
    export(user, "Rounds as CSV…")
    user.click("Export")
    user.name_file(tmp_path / "rounds.csv")
    user.qtbot.waitUntil(lambda: "%" in user.window.progress_task.banner.message.text())
    user.click("Cancel")
    assert not list(tmp_path.glob("*.csv"))


@pytest.mark.slow
def test_closing_the_window_waits_for_a_picture_that_is_being_compressed(
    user, tmp_path, monkeypatch
):
    began, ended = threading.Event(), threading.Event()

    def compress(image, kind):
        began.set()
        time.sleep(0.5)
        ended.set()
        return b""

    monkeypatch.setattr("banditorium.gui.files.export.picture._compressed", compress)
    user.press("Ctrl+E")
    user.name_file(tmp_path / "stage.png")
    user.qtbot.waitUntil(began.is_set)
    user.window.close_anyway()
    assert ended.is_set()


def test_rounds_as_csv(user, tmp_path):
    user.go_to(30)
    export(user, "Rounds as CSV…")
    user.click("Export")
    finish_as(user, tmp_path / "rounds.csv")
    rows = [row for row in rows_of(tmp_path / "rounds.csv") if row["policy"] == "UCB1"]
    rounds = history(30, player=1)
    assert [(int(row["arm"]) - 1, float(row["reward"])) for row in rows] == [
        (arm, paid[arm]) for arm, paid in rounds
    ]
    assert float(rows[-1]["regret"]) == pytest.approx(sum(GAPS[arm] for arm, _ in rounds))


def test_an_experiments_curves_and_picture(launch, tmp_path):
    user = launch(SMALL)
    user.press("X")
    user.settle()
    export(user, "Curves as CSV…")
    finish_as(user, tmp_path / "curves.csv")
    assert float(rows_of(tmp_path / "curves.csv")[-1]["regret"]) == pytest.approx(
        regrets(SMALL, 1).mean()
    )
    user.press("Ctrl+E")
    finish_as(user, tmp_path / "figure.pdf")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


@pytest.fixture
def halfway(launch, monkeypatch):
    """A user whose swept experiment has some rounds, and an event that lets it go on."""
    go_on, progress = threading.Event(), Experiment.progress

    def held(self, *arguments):
        for step in progress(self, *arguments):
            yield step
            is_halfway = all(self.results) and self.pulls_done > self.total_pulls / 50
            while is_halfway and not go_on.wait(0.01):
                yield step

    monkeypatch.setattr(Experiment, "progress", held)
    user = launch(parse_study(LONG_SWEEP))
    user.qtbot.waitUntil(lambda: all(user.window.session.experiment.findings().every_result))
    return user, go_on


def wait_for_progress(user):
    message = user.window.progress_task.banner.message
    user.qtbot.waitUntil(lambda: bool(re.search(r"[1-9]\d*%", message.text())))


@pytest.mark.slow
@pytest.mark.parametrize("entry", ["Curves as CSV…", "Sweep as CSV…"])
def test_a_csv_waits_for_the_experiment_to_end(halfway, tmp_path, entry):
    user, go_on = halfway
    export(user, entry)
    user.name_file(tmp_path / "all.csv")
    wait_for_progress(user)
    user.press("Ctrl+1")
    go_on.set()
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy, timeout=60_000)
    assert user.message == "Saved as all.csv."
    assert rows_of(tmp_path / "all.csv")[-1]["round"] == "50000"


@pytest.mark.slow
def test_a_csv_of_a_stopped_experiment_says_that_it_is_short(halfway, tmp_path):
    user, _ = halfway
    user.click("Stop")
    export(user, "Curves as CSV…")
    user.name_file(tmp_path / "some.csv")
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy, timeout=60_000)
    assert user.message == "Saved as some.csv. It has only the rounds played so far."
    assert int(rows_of(tmp_path / "some.csv")[-1]["round"]) < 50_000


@pytest.mark.slow
def test_a_waiting_csv_is_never_of_another_scenario(halfway, tmp_path):
    user, _ = halfway
    export(user, "Curves as CSV…")
    user.name_file(tmp_path / "other.csv")
    wait_for_progress(user)
    user.click("New seed")
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy)
    assert "so nothing was saved" in user.message
    assert not list(tmp_path.glob("*.csv"))


def test_a_picture_of_the_stage_has_no_controls(user):
    user.go_to(12)
    with stage_slide(user.stage, LIGHT) as slide:
        buttons = [b.words for b in slide.findChildren(QAbstractButton) if b.isVisible()]
        assert not buttons
        assert not slide.transport.speed.isVisible()
        slide.grab()
        assert [drawn.words for drawn in slide.first.heading.drawn_texts] == ["C-UCB", "Round 12"]
        assert slide.regret.title.text() == "Pseudo-regret"


@pytest.mark.parametrize(("screen", "margin"), [("Experiment", 30), ("Bandit", 10)])
def test_other_screens_make_slides_with_a_margin(launch, tmp_path, screen, margin):
    user = launch(SMALL, (1024, 768))
    user.click(screen)
    user.settle()
    user.press("Ctrl+E")
    finish_as(user, tmp_path / "slide.png")
    with Image.open(tmp_path / "slide.png") as image:
        paper = Image.new(image.mode, (1920, 1080), image.getpixel((0, 0)))
        left, top, right, bottom = ImageChops.difference(image, paper).getbbox()
    gaps = left, top, 1920 - right, 1080 - bottom
    assert margin <= min(gaps) <= max(gaps) < 100


@pytest.mark.slow
def test_a_picture_does_not_depend_on_the_displays_scale(tmp_path):
    def drawn_at(scale):
        path = tmp_path / f"{scale}.png"
        command = "main.py run report-fig-1 --runs 3 --rounds 40 --jobs 1 --plot"
        subprocess.run(
            [sys.executable, *command.split(), path],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"QT_SCALE_FACTOR": scale},
            capture_output=True,
            check=True,
        )
        with Image.open(path) as image:
            return image.size, image.tobytes()

    assert drawn_at("1") == drawn_at("1.5")


@pytest.mark.slow
def test_a_table_never_takes_the_place_of_the_data(launch, tmp_path):
    (log := tmp_path / "ads.csv").write_text(data := "ad,sale\nA,1\nB,0\nA,0\n")
    (path := tmp_path / "ads.toml").write_text('runs = 2\nbandit.file = "ads.csv"\nbandit.top = 2')
    user = launch(library.load_study(path))
    user.press("Ctrl+2")
    export(user, "Curves as CSV…")
    assert Path(user.file_dialog().selectedFiles()[0]).name == "ads-curves"
    user.file_dialog().setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.name_file(log)
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy)
    assert user.message == "ads.csv holds this scenario’s data. Choose another name."
    assert log.read_text() == data


@pytest.mark.slow
def test_the_name_that_is_offered_is_no_files_yet(launch, tmp_path):
    (path := tmp_path / "week.toml").write_text('bandit = { kind = "bernoulli", means = [0, 1] }')
    for name in ("week.png", "week-2.pdf", "week-3.csv"):
        (tmp_path / name).touch()
    user = launch(library.load_study(path))
    user.press("Ctrl+E")
    assert Path(user.file_dialog().selectedFiles()[0]) == tmp_path / "week-3"
