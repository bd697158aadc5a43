"""Saving, being asked about unsaved changes, recent files and recovery from a crash."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLineEdit

from banditorium.engine import library
from banditorium.engine.io.reading.bandit import read_bandit
from tests.gui.test_editor import column
from tests.gui.test_window import drop

HAND_WRITTEN = """# Week 3
title = "Mine"  # keep it short
rounds = 100
runs = 4

[bandit]
kind = "table"
probabilities = [0.5, 0.5]  # a fair coin
rewards = [
    [1, 2],  # safe
    [0, 4],  # bold
]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.toml").write_text(HAND_WRITTEN)
    return tmp_path / "mine.toml"


@pytest.fixture
def user(launch, path):
    user = launch(library.load_study(path))
    user.click("Bandit")
    user.type_cell(2, 3, "9")
    return user


def test_a_save_keeps_comments_and_reopens_to_the_same_numbers(user, path):
    assert user.window.top_bar.title.words == "• Mine"
    user.press("Ctrl+S")
    user.settle()
    assert user.window.top_bar.title.words == "Mine"
    saved = [line.split() for line in path.read_text().splitlines()]
    assert all(line.split() in saved for line in HAND_WRITTEN.replace("0, 4", "0, 9").splitlines())
    assert library.load(path).bandit.rewards.tolist() == [[1, 2], [0, 9]]
    assert user.window.close()


def test_a_built_in_is_saved_under_a_new_name_and_becomes_a_recent_file(launch, tmp_path, qtbot):
    user = launch("two-coins")
    user.press("S")
    user.type_into("Rounds", "77")
    user.press("Ctrl+S")
    user.name_file(tmp_path / "coins")
    assert library.load(tmp_path / "coins.toml").rounds == 77
    later = launch()
    later.click("One competitive arm")
    later.choose("Recent files", f"coins.toml, in {tmp_path.name}")
    qtbot.waitUntil(lambda: later.stage.scenario.rounds == 77)


@pytest.mark.parametrize(
    ("answer", "closes", "reward"), [("Save", True, 9), ("Discard", True, 4), ("Cancel", False, 4)]
)
def test_closing_asks_about_unsaved_changes(user, path, qtbot, answer, closes, reward):
    assert not user.window.close()
    assert "not saved" in user.message
    user.click(answer)
    qtbot.waitUntil(
        lambda: not user.window.file_controller.tasks.busy or not user.window.isVisible()
    )
    assert user.window.isVisible() != closes
    assert library.load(path).bandit.rewards[1, 1] == reward


def test_opening_another_file_asks_too(user, tmp_path):
    (tmp_path / "other.csv").write_text("A,B\n1,2\n")
    drop(user, tmp_path / "other.csv")
    user.accept_preview()
    user.settle()
    assert column(user, "mean") == ["1.5", "4.5"]
    user.click("Discard")
    assert column(user, "mean") == ["1", "2"]


def test_a_new_seed_is_not_asked_about(launch):
    user = launch()
    user.press("N")
    assert user.window.close()


def test_a_failed_save_loses_nothing(user, tmp_path):
    path = user.window.session.study.path
    path.unlink()
    path.mkdir()
    user.window.close()
    user.click("Save")
    user.settle()
    assert "cannot be written" in user.message
    assert user.window.isVisible()
    assert column(user, "mean") == ["1.5", "4.5"]


def test_a_bandit_with_an_error_is_not_saved(user, path):
    user.type_cell(1, 1, "0.9")
    user.press("Ctrl+S")
    assert "they sum to 1.4" in user.message
    assert path.read_text() == HAND_WRITTEN


CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from banditorium.engine import library
from banditorium.gui.app.window import Window
application = QApplication([])
window = Window(library.load_study(Path(sys.argv[1])), data=Path(sys.argv[2]))
window.named["bandit"].run()
for row, column, text in ((2, 3, "9"), (1, 1, "0.9")):
    window.screens.editor.form.sheet.cells.typed.emit(row, column, text)
    while window.file_controller.tasks.busy or window.session.editor.busy:
        application.processEvents()
os._exit(1)
"""


def test_a_crash_loses_no_edit(launch, path, tmp_path, qtbot):
    command = [sys.executable, "-c", CRASH, path, tmp_path / "data"]
    crash = subprocess.run(
        command, cwd=Path(__file__).parents[2], env=os.environ, capture_output=True, check=False
    )
    assert (crash.returncode, crash.stderr) == (1, b"")
    user = launch()
    user.window.file_controller.autosave.offer()
    user.click("Restore")
    qtbot.waitUntil(user.editor.isVisible)
    assert user.cells(user.editor.form.sheet)[1:] == [
        ["x₁", "0.9", "1", "0"],
        ["x₂", "0.5", "2", "9"],
    ]
    user.type_cell(2, 1, "0.1")
    user.press("Ctrl+S")
    user.settle()
    assert "probabilities = [0.9, 0.1]  # a fair coin" in path.read_text()
    assert not list((tmp_path / "data" / "unsaved").iterdir())


def test_an_open_windows_work_is_not_offered_to_another(user, launch, tmp_path):
    assert list((tmp_path / "data" / "unsaved").glob("*.json"))
    other = launch()
    other.window.file_controller.autosave.offer()
    assert not other.message


def test_a_file_that_another_program_changed_is_not_overwritten_unasked(user, path):
    path.write_text(HAND_WRITTEN + "# new\n")
    user.press("Ctrl+S")
    assert "changed by another program" in user.message
    user.click("Cancel")
    assert path.read_text().endswith("# new\n")


def test_a_scenario_that_opens_during_a_save_does_not_take_over_the_file(launch, path):
    user = launch(library.load_study(path))
    user.window.file_controller.open("two-coins")
    user.press("Ctrl+S")
    user.qtbot.waitUntil(lambda: not user.window.file_controller.tasks.busy)
    assert user.window.session.study.title == "Two coins"
    assert user.window.session.study.path is None
    assert library.load(path).title == "Mine"


def test_a_half_typed_value_stays_with_its_scenario(launch, path, qtbot):
    user = launch("two-coins")
    user.press("S")
    user.find(QLineEdit, "Rounds").setFocus()
    user.press("7")
    drop(user, path)
    qtbot.waitUntil(lambda: "not saved" in user.message)
    assert user.stage.scenario.rounds == 7
    user.click("Discard")
    assert user.stage.scenario.rounds == 100


def test_save_in_the_question_takes_an_edit_that_is_still_being_built(user, path, monkeypatch):
    def slowly(spec):
        time.sleep(0.2)
        return read_bandit(spec)

    assert not user.window.close()
    monkeypatch.setattr("banditorium.gui.models.version.read_bandit", slowly)
    user.editor.form.sheet.cells.typed.emit(1, 2, "7")
    user.click("Save")
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert library.load(path).bandit.rewards.tolist() == [[7, 2], [0, 9]]
