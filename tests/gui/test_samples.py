"""Observed values, ranges and the `sample` key on the Bandit screen and the Stage."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from banditorium.engine import library
from banditorium.engine.io.reading.bandit import read_bandit
from banditorium.engine.replay.what_if import other_outcomes
from banditorium.gui.screens.editor import edits
from banditorium.gui.screens.editor.sheets.clipboard import is_whole_table
from banditorium.gui.screens.editor.sheets.states import StatesSheet
from tests.gui.test_editor import column, paste, sheet
from tests.gui.test_export import export, finish_as, rows_of
from tests.gui.test_layout import faults

SAMPLES = {
    "kind": "samples",
    "values": [[0, 10], [1, 2, 6]],
    "counts": [[3, 1], [1, 1, 1]],
    "names": ["A", "B"],
}
# Arm 1 pays 2 in five rows, and 7 in only one.
OBSERVED = {
    "kind": "table",
    "probabilities": [1 / 6] * 6,
    "rewards": [[2, 2, 2, 2, 2, 7], [1, 0, 1, 0, 1, 0], [0, 0, 1, 3, 0, 0]],
}


@pytest.fixture
def showing(launch):
    def showing(keys, screen="Bandit", size=(1920, 1080)):
        bandit = read_bandit(keys)
        user = launch(replace(library.load("case-1"), rounds=50, runs=2, bandit=bandit), size)
        user.click(screen)
        user.settle()
        return user

    return showing


@pytest.mark.parametrize(
    "way", ["2..4", "2 .. 4", "2...4", "2…4", "2 to 4", "2 TO 4", "2-4", "2 – 4", "2—4", "[2, 4]"]
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_first_row_of_ranges_is_no_header(way, separator):
    bounds = StatesSheet(edits.as_kind(edits.new_table(), edits.BanditKind.BOUNDS, np.zeros(2)))
    assert not is_whole_table(bounds, f"{way}{separator}{way}\n1{separator}3")
    spec = bounds.with_cells(1, 2, [[way]])
    assert (spec["lower"][0, 0], spec["upper"][0, 0]) == (2, 4)


def test_pasted_ranges_go_into_their_cells(showing):
    user = showing(edits.as_kind(edits.new_table(), edits.BanditKind.BOUNDS, np.zeros(2)))
    user.click_cell(1, 2)
    paste(user, "2..4\t-3--1\n1\t3\n")
    assert [row[2:] for row in sheet(user)] == [
        ["Arm 1", "Arm 2"],
        ["2 to 4", "-3 to -1"],
        ["1 to 1", "3 to 3"],
    ]


@pytest.mark.parametrize(
    ("kind", "header"),
    [("table", "2024-01\t2024-02"), ("bounds", "2024-01\t2024-02"), ("table", "18-24\t25-34")],
)
def test_months_and_age_groups_are_headers(kind, header):
    spec = edits.as_kind(edits.new_table(), edits.BanditKind(kind), np.zeros(2))
    assert is_whole_table(StatesSheet(spec), f"{header}\n1\t3\n2\t2")


def test_values_are_listed_drawn_and_edited(showing):
    user = showing(SAMPLES)
    assert sheet(user) == [["", "A", "B"], ["1", "0 × 3", "1"], ["2", "10", "2"], ["3", "", "6"]]
    assert {"mean 2.50", "mean 3.00", "4 values", "3 values"} <= set(user.read(user.editor.graph))
    user.type_cell(4, 1, "5 x 4")
    assert column(user, "mean") == ["3.75", "3"]
    assert sheet(user)[3] == ["3", "5 × 4", "6"]
    user.click_cell(1, 2)
    user.press("Del")
    assert column(user, "mean") == ["3.75", "4"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert column(user, "mean") == ["2.5", "3"]


def test_an_arm_keeps_its_last_value(showing):
    user = showing(SAMPLES)
    user.click_cell(1, 1)
    user.press("Shift+Down", "Del")
    assert user.editor.form.failure.text() == "A needs at least one value."
    assert column(user, "mean") == ["2.5", "3"]


def test_a_copied_column_pasted_past_the_last_arm_holds_only_those_values(showing):
    user = showing(SAMPLES)
    user.click_cell(1, 1)
    user.press("Shift+Down", "Shift+Right", "Ctrl+C")
    user.click_cell(1, 2)
    paste(user, QApplication.clipboard().text())
    assert column(user, "mean") == ["2.5", "3.2", "1.5"]
    user.click_cell(1, 2)
    user.click("− B")
    assert column(user, "") == ["A", "Arm 3"]


@pytest.mark.parametrize(
    "keys",
    [
        library.load("case-2").bandit.spec(),
        OBSERVED,
        {"kind": "bernoulli", "means": [0, 0.125, 0.7]},
        {"kind": "gaussian", "means": [-1, 2.5]},
    ],
)
def test_another_kind_becomes_samples_with_the_same_means_and_back(showing, keys):
    user = showing(keys)
    means, before = user.stage.truth.means, sheet(user)
    user.click("Samples")
    user.settle()
    assert user.stage.scenario.bandit.spec()["kind"] == "samples"
    assert user.stage.truth.means == pytest.approx(means)
    user.click(keys["kind"].capitalize())
    assert sheet(user) == before


def test_samples_become_every_other_kind(showing):
    user = showing(SAMPLES)
    for kind in ("Table", "Bounds", "Formulas", "Bernoulli", "Gaussian"):
        user.click(kind)
        assert column(user, "") == ["A", "B"]
        assert not user.window.session.editor.error
        user.press("Ctrl+Z")
        assert column(user, "mean") == ["2.5", "3"]


def test_samples_are_saved_and_opened_again(showing, tmp_path):
    user = showing(SAMPLES)
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.toml")
    spec = library.load(tmp_path / "mine.toml").bandit.spec()
    assert [[row.tolist() for row in spec[key]] for key in ("values", "counts")] == [
        SAMPLES["values"],
        SAMPLES["counts"],
    ]


def test_the_sample_switch_loosens_rare_rewards_and_survives_edits(showing, tmp_path):
    user = showing(OBSERVED)
    limits = user.editor.verdict.pseudo_rewards
    assert user.cells(limits)[1:] == [["Arm 2 ≤", "1", "0"], ["Arm 3 ≤", "3", "0"]]
    user.click("Rows are a sample")
    assert user.cells(limits)[1:] == [["Arm 2 ≤", "1", "1"], ["Arm 3 ≤", "3", "3"]]
    user.type_cell(1, 3, "0.5")
    user.click("+ Arm")
    user.settle()
    assert user.find(QAbstractButton, "Rows are a sample").isChecked()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.toml")
    assert library.load(tmp_path / "mine.toml").bandit.sample


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_many_values_and_arms_are_drawn_whole(showing, size):
    values = [*np.random.default_rng(1).lognormal(size=(12, 300))]
    user = showing({"kind": "samples", "values": values}, size=size)
    assert not [*faults(user)]


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_the_stage_draws_the_values_only_once_the_truth_is_revealed(showing, size):
    user = showing(SAMPLES, "Stage", size)
    user.go_to(9)
    picture = user.screen.inspector.pages["picture"]
    assert not picture.isVisible()
    user.press("T")
    assert {"mean 2.50", "mean 3.00"} <= set(user.read(picture))
    assert not [*faults(user)]


def test_a_what_if_offers_only_the_pulled_arms_other_values(showing):
    user = showing(SAMPLES, "Stage")
    for t in range(1, 5):
        user.go_to(t)
        scenario, report = user.stage.scenario, user.screen.frame.report
        offered = other_outcomes(scenario.bandit, scenario.random_source(), report)
        name, values = SAMPLES["names"][report.arm], SAMPLES["values"][report.arm]
        assert set(offered) == {f"{name} had paid {v}" for v in values if v != report.reward}
        for outcome in offered.values():
            other = 1 - report.arm
            assert scenario.bandit.payouts(outcome)[other, 0] == report.payouts[other]


def test_a_moment_of_samples_opens_again_as_it_was(showing, launch, tmp_path):
    user = showing(SAMPLES, "Stage")
    user.go_to(20)
    user.press("Ctrl+Shift+M")
    user.name_file(tmp_path / "moment.toml")
    words = user.prose(), user.read(user.screen.machines)
    later = launch(library.load_any(tmp_path / "moment.toml"))
    assert (later.prose(), later.read(later.screen.machines)) == words


def test_a_person_is_paid_the_arms_own_values(showing):
    user = showing(SAMPLES, "Stage")
    user.press("Shift+M")
    for arm in (1, 2, 2, 1, 2):
        user.press(str(arm))
        assert any(f"It paid {value}." in user.prose() for value in SAMPLES["values"][arm - 1])


def test_samples_are_swept_and_exported(showing, tmp_path):
    user = showing({"kind": "samples", "values": [[0, 5], [1, 2, 6], [3]]})
    user.press("S")
    user.click("Sweep a value")
    user.choose("arms")
    user.qtbot.waitUntil(lambda: bool(user.window.session.study.sweeps))
    user.settle()
    export(user, "Curves as CSV…")
    finish_as(user, tmp_path / "sweep.csv")
    # Only arm 1 is worse than the best, by 0.5 a pull, and there are 50 rounds.
    regrets = [float(row["regret"]) for row in rows_of(tmp_path / "sweep.csv")]
    assert 0 < max(regrets) <= 25


def test_a_rare_reward_rules_out_no_state_on_the_stage(showing):
    user = showing(OBSERVED | {"sample": True}, "Stage")
    table, found = user.screen.inspector.pages["table"], set()
    for t in range(1, 16):
        user.go_to(t)
        report = user.screen.frame.report
        rare = OBSERVED["rewards"][report.arm].count(report.reward) < 5
        assert any(words in user.prose(table) for words in ("no state", "Too rare")) == rare
        found.add(rare)
    assert found == {True, False}
