"""A command or the window, ended by a signal in the middle of writing a file."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from banditorium.gui.files.recovery import Orphans

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and XDG folders")
ROOT = Path(__file__).parent.parent

COMMAND = """
import os, sys, main
os.fsync = lambda file: os.kill(os.getpid(), {number})
main.main(["run", "two-coins", "--runs", "2", "--rounds", "5", "--csv", sys.argv[1] + "/a.csv"])
"""
WINDOW = """
import os, signal, sys, threading, main
from dataclasses import replace
from pathlib import Path
from banditorium.gui.app import launch
from banditorium.gui.files.export.tables import save_rounds
from banditorium.gui.app import termination

def export_and_signal(window):
    window.session.revise(replace(window.stage.scenario, rounds=2_000_000))
    stage = window.stage.detached_copy()
    steps = save_rounds(stage, range(1, 2_000_000), Path(sys.argv[1], "a.csv"))
    next(steps)
    window.progress_task.start("Writing", steps)
    assert os.listdir(sys.argv[1])
    os.kill(os.getpid(), {number})
    if {stuck}:
        threading.Event().wait()

signal.signal({number}, signal.SIG_DFL)
if {stuck}:
    termination._GRACE_SECONDS = 0.1
launch.warm_up = export_and_signal
main.main(["two-coins"])
"""


def ending_of(program, tmp_path):
    (tmp_path / "out").mkdir()
    ended = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "out"],
        cwd=ROOT,
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert "Traceback" not in ended.stderr
    return ended.returncode, [path.name for path in (tmp_path / "out").iterdir()]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_finishes_its_file_and_ends(tmp_path, name):
    number = getattr(signal, name)
    assert ending_of(COMMAND.format(number=number), tmp_path) == (-number, ["a.csv"])


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.quick_every(3)
def test_the_window_drops_its_export_and_keeps_unsaved_work(tmp_path, name):
    number = getattr(signal, name)
    assert ending_of(WINDOW.format(number=number, stuck=False), tmp_path) == (-number, [])
    (copy,) = tmp_path.rglob("unsaved/*.json")
    found, _ = Orphans(copy.parent).read()
    assert found[copy].study.panels[0].rounds == 2_000_000


def test_a_stuck_window_ends_all_the_same(tmp_path):
    code, _ = ending_of(WINDOW.format(number=signal.SIGTERM, stuck=True), tmp_path)
    assert code == 143
