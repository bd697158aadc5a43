"""A short run of the random user, and that its checks can fail."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.endurance import freshness


def test_a_random_user_breaks_nothing():
    command = [sys.executable, "-m", "tests.endurance.monkey", "--actions", "600"]
    run = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8", check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\n0 faults" in run.stdout


def test_a_panel_that_missed_a_change_is_noticed(user, monkeypatch):
    user.go_to(30)
    assert freshness.check(user.window) == "a run"
    monkeypatch.setattr(user.screen.regret, "show_frame", lambda frame: None)
    user.go_to(900)
    with pytest.raises(AssertionError):
        freshness.check(user.window)
