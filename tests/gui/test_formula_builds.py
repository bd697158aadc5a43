"""The window's thread neither builds a formula bandit nor waits for one."""

import threading

import pytest

from banditorium.engine import library
from banditorium.engine.bandits.sweep_parameters import with_parameter
from banditorium.engine.core import limits
from banditorium.engine.io.reading.bandit import read_bandit
from tests.endurance.builds import building_threads
from tests.gui.test_kept_edits import idle
from tests.gui.test_window import drop

SWEPT = """title = "Swept"
rounds = 30
runs = 2
[bandit]
kind = "formula"
rewards = ["x", "1 - x"]
latent.x = { distribution = "uniform", low = 0, high = 1 }
[sweep]
over = "bandit.latent.x.high"
values = [2, 3]
"""
LESSON = """[[beat]]
scenario = "swept.toml"
say = "One."
[[beat]]
screen = "experiment"
rounds = 40
say = "Two."
"""


@pytest.fixture
def user(launch, tmp_path):
    """With the swept formula open, on the Bandit screen."""
    (tmp_path / "swept.toml").write_text(SWEPT)
    (tmp_path / "lesson.toml").write_text(LESSON)
    user = launch("two-coins")
    with building_threads() as threads:
        drop(user, tmp_path / "swept.toml")
        idle(user)
        user.press("Ctrl+3")
        yield user
    assert len(threads) > 3
    assert threading.current_thread() not in threads


@pytest.fixture
def gate(user, monkeypatch):
    """The editor's builds wait until it is set."""
    gate = threading.Event()

    def held(spec):
        assert gate.wait(20), "the window waited for the build"
        return read_bandit(spec)

    monkeypatch.setattr("banditorium.gui.models.version.read_bandit", held)
    yield gate
    gate.set()


def change(user, formula):
    user.editor.perform(
        user.editor.change, user.editor.editor.spec | {"rewards": (formula, "1 - x")}
    )


def formula(user):
    user.qtbot.waitUntil(lambda: not user.window.session.editor.busy, timeout=60_000)
    idle(user)
    return user.stage.scenario.bandit.formulas[0]


def test_editing_undoing_settings_experiments_and_saving(user, tmp_path):
    change(user, "x^2")
    assert formula(user) == "x^2"
    user.press("Ctrl+Z")
    assert formula(user) == "x"
    other = library.load("two-coins").bandit
    for step in range(limits.SWEEP_POINTS + 1):  # other sweeps do not push these bandits out
        with_parameter(other, "means.1", step / (limits.SWEEP_POINTS + 1))
    user.press("S")
    user.type_into("Rounds", "35")
    user.type_into("Values of x’s high", "2 4")
    idle(user)
    user.settle()
    assert len(user.experiment.findings.trends) > 0
    user.press("Ctrl+S")
    idle(user)
    assert "values = [2, 4]" in (tmp_path / "swept.toml").read_text()


def test_a_sweep_that_no_longer_fits_is_found_out_off_the_thread(user):
    change(user, "sqrt(2.5 - x)")
    assert formula(user) == "sqrt(2.5 - x)"
    assert "no longer fits" in user.message


def test_a_sweep_that_changes_during_a_build(user, monkeypatch):
    began, gate, prepare = threading.Event(), threading.Event(), user.editor.editor._prepare

    def held(*edited):
        yield from prepare(*edited)
        began.set()
        gate.wait(20)

    monkeypatch.setattr(user.editor.editor, "_prepare", held)
    change(user, "x^2")
    assert began.wait(60)
    user.press("S")
    user.type_into("Values of x’s high", "4 5")
    user.qtbot.waitUntil(
        lambda: user.window.session.study.sweeps[0].values == (4, 5), timeout=60_000
    )
    gate.set()
    assert formula(user) == "x^2"


def test_another_screen_and_save_do_not_wait_for_a_build(user, gate, tmp_path):
    change(user, "x^2")
    user.press("Ctrl+1", "Ctrl+S")
    assert (user.screen.isVisible(), user.window.session.editor.busy) == (True, True)
    assert "being built" in user.message
    gate.set()
    assert formula(user) == "x^2"
    assert "x^2" in (tmp_path / "swept.toml").read_text()


def test_a_page_turn_keeps_an_edit_that_is_still_being_built(user, gate, tmp_path):
    drop(user, tmp_path / "lesson.toml")
    idle(user)
    user.press("Ctrl+3")
    change(user, "x^2")
    user.press("Ctrl+1", "PgDown")
    assert user.experiment.isVisible()
    gate.set()
    assert formula(user) == "x"
    user.press("Z")
    assert formula(user) == "x^2"
    assert user.window.session.study.sweeps
