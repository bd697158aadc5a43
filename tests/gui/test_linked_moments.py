"""Moments of a scenario whose table is in another file."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from banditorium.engine import library
from banditorium.engine.errors import InputError

SAVED = Path(__file__).parent / "saved"
TWO_PANELS = """
rounds = 100
bandit = { kind = "table", file = "prices.csv", unit = "€" }
panel = [{ title = "One" }, { title = "Two", bandit = { file = "other.csv" } }]
"""


@pytest.fixture
def table(tmp_path):
    return Path(shutil.copy(SAVED / "prices.csv", tmp_path))


@pytest.fixture
def old_moment(tmp_path, table):
    """Saved when a moment kept only the link. It stands for users' own: never save it anew."""
    return Path(shutil.copy(SAVED / "linked-moment.toml", tmp_path))


def assert_is_the_old_moment(user):
    assert user.round == 300
    stage = user.stage
    for race, expected in (
        (stage.race, [58.32, 30.72, 75.36]),
        (stage.original, [59.02, 40.86, 88.64]),
    ):
        for recording, regret in zip(race.recordings, expected, strict=True):
            user.qtbot.waitUntil(lambda recording=recording: recording.length >= 300)
            assert recording.regret(np.array([300])) == pytest.approx([regret])
    assert stage.race.script.what_ifs == (20, 30)
    person = stage.person.recording
    assert person.arms[: person.length].tolist() == [0, 2, 1, 1, 2]


def test_a_moment_holds_the_table_of_every_panel(launch, tmp_path, table):
    (tmp_path / "other.csv").write_text("A,B\n1,2\n4,3\n")
    (tmp_path / "both.toml").write_text(TWO_PANELS, "utf-8")
    user = launch(str(tmp_path / "both.toml"), (1280, 800))
    user.go_to(60)
    race = user.read(user.screen.regret.plot)
    user.press("Ctrl+Shift+M")
    user.name_file(tmp_path / "now.toml")
    user.press("Ctrl+S")
    user.qtbot.waitUntil(lambda: user.message == "Saved as both.toml.")
    assert library.load(tmp_path / "both.toml").bandit.link["file"] == table

    table.write_text("A,B\n9,0\n")
    (tmp_path / "other.csv").unlink()
    later = launch(str(tmp_path / "now.toml"), (1280, 800))
    assert later.read(later.screen.regret.plot) == race
    other = later.window.session.study.panels[1].bandit
    assert (other.rewards.tolist(), other.problem.names) == ([[1, 4], [2, 3]], ("A", "B"))
    assert other.unit == "€"


def test_an_old_moment_opens_whole_and_takes_in_its_table_when_saved(launch, old_moment, table):
    user = launch(str(old_moment))
    assert_is_the_old_moment(user)
    user.press("Ctrl+S")
    user.qtbot.waitUntil(lambda: user.message.startswith("Saved"))
    assert not user.window.session.unsaved
    table.unlink()
    assert_is_the_old_moment(launch(str(old_moment)))


@pytest.mark.parametrize(
    "edits",
    [
        {"0.25,1,2,3": "0.25,6,2,3"},
        {"0.16,6,4,2": "0.16,6,4.1,2"},
        {"0.25,1,2,3": "0.24,1,2,3", "0.16,": "0.17,"},
        {"0.17,4,4,1\n0.16,6,4,2": "0.33,4,4,1"},
        {",High": "", ",3\n": "\n", ",5\n": "\n", ",1\n": "\n", "4,2\n": "4\n"},
    ],
    ids=["a reward", "a reward, slightly", "probabilities", "a state less", "an arm less"],
)
def test_an_old_moment_is_refused_once_its_table_is_edited(old_moment, table, edits):
    for old, new in edits.items():
        table.write_text(table.read_text().replace(old, new))
    with pytest.raises(InputError, match=r"pulls no longer fit the numbers in prices\.csv"):
        library.load_study(old_moment)
    old_moment.write_text(old_moment.read_text().partition("[moment]")[0])
    assert library.load(old_moment).title == "Prices"


def test_an_old_moment_survives_a_renamed_arm(launch, old_moment, table):
    table.write_text(table.read_text().replace("Low", "Cheap"))
    assert_is_the_old_moment(launch(str(old_moment)))


def test_an_old_moment_names_the_table_that_is_gone(old_moment, table):
    table.unlink()
    with pytest.raises(InputError, match=r"prices\.csv.*no such file"):
        library.load_study(old_moment)
