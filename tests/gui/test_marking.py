"""Marking a folder of submissions in the window."""

import csv
import gc
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from PySide6.QtWidgets import QAbstractButton, QWidget

from banditorium.engine import library
from banditorium.engine.core.number_format import NumberFormat, with_error
from banditorium.gui.app import launch as launching
from banditorium.gui.models.screen_key import ScreenKey
from banditorium.gui.widgets.canvas import Canvas
from banditorium.main import main
from tests.conftest import ROOT
from tests.gui.test_own_policy import from_menu, wait_for
from tests.gui.user import drop_file

GREEDY = """
def choose(pulls, means, {name}_tries=2):
    return pulls.index(min(pulls)) if min(pulls) < {name}_tries else means.index(max(means))
"""
FILES = {
    "alice/policy.py": GREEDY.format(name="alice"),
    "bob/policy.py": GREEDY.format(name="bob"),
    "carol.py": "def choose(t):\n    assert t < 4, '<b>carol</b>'\n    return 0",
}
SLOW = "import time\ndef choose():\n    time.sleep(1)\n    return 0"
ROUNDS, RUNS = 60, 6


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def folder(tmp_path):
    return hand_in(tmp_path / "class", FILES)


@pytest.fixture
def user(launch):
    return launch(replace(library.load(), rounds=ROUNDS, runs=RUNS), (1024, 768))


def start(user, folder, answer="Run"):
    drop_file(user.window, folder)
    wait_for(user, "no sandbox")
    user.click(answer)
    return user.window.screens.ranking


def finish(user):
    user.qtbot.waitUntil(lambda: bool(user.find(QAbstractButton, "Mark again…")))


def read(widget):
    widget.repaint()
    return [drawn.words for drawn in widget.drawn_texts]


def race(user, name):
    table = user.window.screens.ranking.table
    table.repaint()
    user.click_at(table, next(d.box for d in table.drawn_texts if d.words == name).center())
    user.qtbot.waitUntil(lambda: user.window.session.screen is ScreenKey.STAGE)
    assert user.stage.racer.name == name


def all_words(user):
    """All that can be seen, hovered over or read aloud."""
    words = [user.message]
    for widget in user.window.findChildren(QWidget):
        words += [widget.accessibleName(), widget.accessibleDescription(), widget.toolTip()]
        if widget.isVisible() and hasattr(widget, "drawn_texts"):
            words += read(widget)
            if isinstance(widget, Canvas):
                words += [widget.tip(drawn.box.center()) for drawn in widget.drawn_texts]
        elif widget.isVisible() and hasattr(widget, "text"):
            words.append(widget.text())
    return " ".join(words)


def running():
    """The processes that run students' code."""
    found = []
    for child in psutil.Process().children():
        try:
            found += [child] * ("policy_host" in " ".join(child.cmdline()))
        except psutil.Error:
            continue
    return found


def test_nothing_runs_until_the_user_agrees(user, tmp_path):
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w').close()\ndef choose():\n    return 0"
    folder = hand_in(tmp_path / "class", {"one.py": code, "two.py": code})
    assert not user.find(QAbstractButton, "Ranking")
    from_menu(user, "Mark a folder…")
    user.name_file(folder)
    wait_for(user, "runs 2 Python files. This is no sandbox")
    user.click("Cancel")
    assert not user.window.session.marking.job
    assert not trace.exists()
    (folder / "three.ipynb").write_text("{}")
    drop_file(user.window, folder)
    wait_for(user, "runs 2 Python files, and passes over 1 other file (.ipynb). This is")
    user.click("Cancel")
    start(user, folder)
    finish(user)
    assert trace.exists()
    (tmp_path / "empty").mkdir()
    drop_file(user.window, tmp_path / "empty")
    wait_for(user, "there is no .py file")


@pytest.mark.slow
def test_the_ranking_is_that_of_the_command_and_a_click_races(user, folder, tmp_path):
    screen = start(user, folder)
    finish(user)
    user.click("Save as CSV…")
    user.name_file(tmp_path / "window.csv")
    expected = tmp_path / "command.csv"
    size = "--rounds", str(ROUNDS), "--runs", str(RUNS)
    command = sys.executable, ROOT / "main.py", "mark", library.DEFAULT, folder, *size
    subprocess.run([*command, "--csv", expected], check=True, timeout=120)
    assert (tmp_path / "window.csv").read_bytes() == expected.read_bytes()
    rows = list(csv.DictReader(expected.read_text("utf-8-sig").splitlines()))
    words, names = read(screen.table), [row["name"] for row in rows]
    assert [word for word in words if word in names] == names
    usual = NumberFormat.for_rewards(user.stage.scenario.bandit.problem)
    numbers = [with_error(float(r["regret"]), float(r["regret_se"]), usual) for r in rows[:-1]]
    assert [word for word in words if "±" in word] == numbers
    assert words.count("≈") == 1
    assert any("<b>carol</b>" in word for word in words)
    assert "6 runs of 60 rounds" in read(screen.heading)[1]

    built_in = user.stage.scenario.names
    for name in ("alice/policy.py", "bob/policy.py"):
        race(user, name)
        assert user.stage.scenario.names == (*built_in, name)
        assert user.stage.playhead.playing
        user.click("Ranking")
        assert not screen.warning.isVisible()
    user.press("End", "Return")
    wait_for(user, "carol.py stopped")
    user.press("Ctrl+5")
    race(user, built_in[0])
    user.press("Ctrl+1", "N", "Ctrl+5")
    assert screen.warning.isVisible()
    assert f"seed {library.load().seed}." in read(screen.heading)[1]
    user.click("Close")
    assert user.stage.scenario.names == built_in
    assert user.window.session.screen is ScreenKey.STAGE
    assert not user.find(QAbstractButton, "Ranking")
    user.qtbot.waitUntil(lambda: not running())


def test_hidden_names_show_nowhere(user, folder):
    def assert_hidden():
        words = all_words(user)
        assert "Submission" in words
        assert not [name for name in ("alice", "bob", "carol", ".py") if name in words]

    screen = start(user, folder, "Run, names hidden")
    finish(user)
    labels = [word for word in read(screen.table) if word.startswith("Submission ")]
    assert sorted(labels) == ["Submission 1", "Submission 2", "Submission 3"]
    user.press("S", "End")
    assert_hidden()
    user.press("Return")
    wait_for(user, "Its message is hidden")
    assert_hidden()
    user.press("Ctrl+5", "H")
    assert "carol" in all_words(user)
    race(user, "alice/policy.py")
    assert "alice_tries" in all_words(user)
    user.press("Ctrl+5", "H")
    assert [word for word in read(screen.table) if word in labels] == labels
    user.press("Ctrl+1")
    user.go_to(5)
    assert user.stage.racer.name == labels[0]
    assert_hidden()
    user.press("Ctrl+2")
    assert labels[0] in user.read(user.experiment.table)
    assert_hidden()
    (folder / "alice/policy.py").write_text("import alice")
    wait_for(user, "Its message is hidden")
    assert_hidden()
    (folder / "bob/policy.py").unlink()
    user.press("Ctrl+5", "Down", "Return")
    wait_for(user, f"{labels[1]} failed")
    assert_hidden()
    drop_file(user.window, folder / "bob")
    wait_for(user, "Show the names")
    assert_hidden()
    user.click("Mark again…")
    wait_for(user, "runs 2 Python files")
    assert user.find(QAbstractButton, "Run, with names")


@pytest.mark.slow
@pytest.mark.parametrize("how", ["save", "open"])
def test_a_hidden_submission_that_is_left_out_is_not_named(user, folder, tmp_path, how):
    (folder / "carol.py").unlink()  # its failure on the Stage would replace the message
    start(user, folder, "Run, names hidden")
    finish(user)
    race(user, "Submission 1")
    if how == "save":
        user.press("Ctrl+S")
        user.name_file(tmp_path / "saved.toml")
    else:
        drop_file(user.window, library.RESOURCES / "scenarios" / "two-coins.toml")
    wait_for(user, "runs code")
    assert "Submission 1" in user.message
    assert ".py" not in user.message


@pytest.mark.parametrize("how", ["stop", "open", "quit"])
def test_an_unfinished_marking_leaves_no_process(user, tmp_path, how):
    screen = start(user, hand_in(tmp_path / "class", {"slow.py": SLOW}))
    user.qtbot.waitUntil(lambda: bool(running()))
    assert not user.find(QAbstractButton, "Save as CSV…").isEnabled()
    if how == "quit":
        user.window.close()
    elif how == "open":
        user.window.file_controller.open([*library.built_in()][-1])
        user.qtbot.waitUntil(screen.isHidden)
        user.click("Ranking")
        finish(user)
        assert screen.warning.isVisible()
    else:
        user.click("Stop")
        finish(user)
        assert read(screen.progress) == ["Stopped at 0 of 1"]
        assert read(screen.table)[-2:] == ["slow.py", "Not marked"]
    assert not running()


def test_a_raced_submission_leaves_no_process(launch, folder):
    """Its run is too long to be recorded to the end, so its process waits for more rounds."""
    user = launch(replace(library.load(), rounds=ROUNDS, runs=1), (1024, 768))
    start(user, folder)
    finish(user)
    user.window.session.revise(replace(user.stage.scenario, rounds=1_000_000))
    gc.disable()
    try:
        for name in ("alice/policy.py", "bob/policy.py"):
            race(user, name)
            user.qtbot.waitUntil(lambda: user.stage.racer.recording.length > 0)
            user.qtbot.waitUntil(lambda: len(running()) == 1)
            user.press("Ctrl+5")
        user.window.file_controller.open(next(iter(library.built_in("figures"))))
        wait_for(user, "not saved")
        user.click("Discard")
        user.qtbot.waitUntil(lambda: not running())
    finally:
        gc.enable()


def test_a_folder_on_the_command_line_is_asked_about(user, folder, monkeypatch):
    monkeypatch.setattr(launching, "open_window", lambda *given: given[-1](user.window))
    monkeypatch.setattr(gc, "disable", lambda: None)
    assert not main([str(folder)])
    wait_for(user, "runs 3 Python files")
