"""Starting the window on a data file that can be read in several ways."""

import os
import subprocess
import sys

import pytest

from tests.gui.test_import_preview import THREE_REWARDS
from tests.gui.test_launching import MAIN, run

CHOOSE = """
import sys, main
from PySide6.QtTest import QTest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton
from banditorium.gui.app import launch

def wait_until(condition):
    while not condition():
        QTest.qWait(5)

def choose(window):
    preview = window.imports.preview
    wait_until(lambda: not preview.model.busy)
    shown = [b for b in preview.findChildren(QAbstractButton) if b.isVisible()]
    QTest.mouseClick(next(b for b in shown if "bought" in b.words), Qt.MouseButton.LeftButton)
    wait_until(lambda: not preview.model.busy)
    QTest.keyClick(preview, Qt.Key.Key_Return)
    stage = window.stage
    print(window.windowTitle(), stage.truth.means.tolist(), stage.scenario.rounds, stage.run)
    window.close_anyway()

launch.warm_up = choose
sys.exit(main.main(sys.argv[1:]))
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.csv").write_text(THREE_REWARDS, "utf-8")
    return tmp_path / "log.csv"


def test_the_preview_opens_and_the_other_arguments_hold(log, tmp_path):
    variables = {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": str(tmp_path), "PYTHONUTF8": "1"}
    result = subprocess.run(
        [sys.executable, "-c", CHOOSE, log, "--rounds", "70", "--run", "3"],
        env=os.environ | variables,
        cwd=MAIN.parent,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=True,
    )
    assert result.stdout == "log – Banditorium [0.0, 0.5] 70 3\n"


def test_without_a_display_the_options_are_printed(log):
    result = run(log, QT_QPA_PLATFORM="none")
    assert (result.returncode, result.stdout) == (2, "")
    assert "add: --column arm=version --column reward=bought" in result.stderr


def test_a_file_with_no_reading_is_still_refused(log):
    log.write_text("")
    result = run(log, QT_QPA_PLATFORM="offscreen")
    assert result.returncode == 2
    assert "empty" in result.stderr
