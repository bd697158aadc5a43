"""What `run` prints and saves."""

import csv
import re
import statistics
import sys

import numpy as np
import pytest

from banditorium.engine import library
from banditorium.engine.experiment import run

from .test_panels import COINS, FIGURE

SMALL = ("--rounds", 60, "--runs", 4)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_averages_the_traces_of_its_runs(cli):
    traces = [cli.json("trace", "five-arms", *SMALL, "--run", n)["policies"] for n in (1, 2, 3, 4)]
    expected, best = [], library.load("five-arms").bandit.fixed_means.argmax() + 1
    for runs in zip(*traces, strict=True):
        policy = {"name": runs[0]["name"]}
        for key in ("regret", "realised_regret"):
            policy[key] = pytest.approx(statistics.mean(run[key] for run in runs))
            policy[f"{key}_se"] = pytest.approx(statistics.stdev(run[key] for run in runs) / 2)
        policy["pulls"] = [sum(run["arms"].count(arm) for run in runs) / 4 for arm in range(1, 6)]
        if policy["name"] in ("Explore-then-commit", "Elimination"):
            samples = {
                "stopped": [run["named"] is not None for run in runs],
                "stop_round": [run["stop_round"] for run in runs if run["named"]],
                "wrong": [run["named"] not in (None, best) for run in runs],
            }
            for key, values in samples.items():
                policy[key] = pytest.approx(np.mean(values)) if values else None
                policy[f"{key}_se"] = pytest.approx(np.std(values, ddof=1) / 2) if values else None
        expected.append(policy)
    assert cli.json("run", "five-arms", *SMALL) == {"policies": expected}


def test_a_trace_is_exactly_that_run_of_the_experiment(cli, write):
    path = write(f"rounds = 90\nruns = 70\n{COINS}")
    traced = cli.json("trace", path, "--run", 67)["policies"]
    assert [(policy["regret"], policy["realised_regret"]) for policy in traced] == [
        (policy.regret.final[66], policy.realised_regret.final[66])
        for policy in run(library.load(path)).policies
    ]


def test_panels_are_added_to_the_json_and_one_can_be_chosen(cli, write):
    path = write(FIGURE)
    whole = cli.json("run", path)
    assert whole["policies"] == whole["panels"][0]["policies"]
    assert [panel["title"] for panel in whole["panels"]] == [
        "As above",
        "Panel 2",
        "Panel 3",
        "Panel 4",
    ]
    assert cli.json("run", path, "--panel", 2) == {"policies": whole["panels"][1]["policies"]}


def test_the_table_has_errors_and_paired_differences(cli, write):
    path = write("""
        title = "Sure things"
        bandit = {kind = "bernoulli", means = [0, 1]}
        policy = [
            {kind = "explore-then-commit", pulls = 2},
            {kind = "explore-then-commit", pulls = 5},
        ]
    """)
    title, _, *rows = cli.output("run", path, *SMALL).splitlines()
    assert title == "Sure things: 4 runs of 60 rounds, mean ± standard error"
    assert [re.split(r"\s{2,}", row)[1:] for row in rows[1:3] + rows[5:]] == [
        ["2.00 ± 0.00", "2.00 ± 0.00", "2.0, 58.0"],
        ["5.00 ± 0.00", "3.00 ± 0.00", "5.00 ± 0.00", "5.0, 55.0"],
        ["4 of 4", "4", "0 of 4", "0"],
        ["4 of 4", "10", "0 of 4", "0"],
    ]


def test_one_run_has_no_error_in_any_output(cli, tmp_path):
    words = ("run", "two-coins", "--runs", 1, "--rounds", 1)
    assert cli.json(*words, "--csv", tmp_path / "a.csv")["policies"][0]["regret_se"] is None
    assert read_csv(tmp_path / "a.csv")[0]["regret_se"] == ""
    assert not re.search(r"nan|\d ±", cli.output(*words))


@pytest.mark.slow
def test_any_number_of_jobs_gives_the_same_bytes(cli, tmp_path):
    outputs, path = set(), tmp_path / "curves.csv"
    for jobs in (1, 2, 3):
        words = ("five-arms", "--rounds", 150, "--runs", 2100, "--jobs", jobs, "--csv", path)
        outputs.add((cli.output("run", *words, "--json"), path.read_bytes()))
    assert len(outputs) == 1


def test_the_csv_has_every_curve_of_every_panel(cli, write, tmp_path):
    cli.output("run", write(FIGURE), "--csv", tmp_path / "curves.csv")
    rows = read_csv(tmp_path / "curves.csv")
    assert len(rows) == 30 + 2 * 30 + 30 + 50
    policy = run(library.load(tmp_path / "lecture.toml", panel=2))["Thompson"]
    expected = {"panel": "Panel 2", "policy": "Thompson", "round": "11"}
    for name in ("regret", "realised_regret", "reward", "best_arm"):
        measure = getattr(policy, name)
        expected |= {name: str(measure.mean[10]), f"{name}_se": str(measure.se[10])}
    for name in ("pulls", "candidate"):
        values = [*map(str, getattr(policy, name).mean[:, 10]), ""]
        expected |= {f"{name}_{arm}": value for arm, value in enumerate(values, start=1)}
    assert list(rows[70].items()) == list(expected.items())


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), (" +1", "'+1"), ("-1", "'-1"), ("@A1", "'@A1"), ('ε, "low"', 'ε, "low"')],
)
def test_a_name_stays_text_in_the_csv(cli, write, tmp_path, name, cell):
    path = write(f"title = '{name}'\n{COINS}[[policy]]\nkind = 'random'\nname = '{name}'")
    cli.output("run", path, *SMALL, "--csv", tmp_path / "a.csv")
    assert {(row["panel"], row["policy"]) for row in read_csv(tmp_path / "a.csv")} == {(cell, cell)}


def test_the_progress_bar_shows_only_on_a_terminal(cli, monkeypatch):
    code, plain, messages = cli.run("run", "two-coins", *SMALL)
    assert (code, messages) == (0, "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    code, out, messages = cli.run("run", "two-coins", *SMALL)
    assert (code, out) == (0, plain)
    assert "0%|" in messages


def test_one_panel_of_a_built_in_can_be_chosen(cli):
    whole, one = (cli.json("run", "paper-fig-3", *SMALL, *more) for more in ((), ("--panel", 2)))
    assert one == {"policies": whole["panels"][1]["policies"]}


@pytest.mark.parametrize("name", ["helper.py", "lesson.TOML"])
def test_a_csv_never_replaces_code_or_a_scenario(cli, tmp_path, name):
    (path := tmp_path / name).write_text("mine")
    assert "is not a table" in cli.refusal("run", "two-coins", *SMALL, "--csv", path)
    assert path.read_text() == "mine"
