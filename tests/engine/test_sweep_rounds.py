"""In a sweep of the rounds, each point is a whole experiment of its own length."""

from dataclasses import replace

import pytest

from banditorium.engine.experiment import run, trends_of
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.io.writing.text import text_of

from .test_run_command import read_csv

PLAIN = """
rounds = 50
runs = 3
bandit = { kind = "bernoulli", means = [0, 1] }
policy = [{ kind = "explore-then-commit" }, { kind = "epsilon-greedy" }]
"""
SWEPT = PLAIN + 'sweep = { over = "Rounds", values = [1500, 20, 200] }\n'
MIXED = f"""{PLAIN}
sweep = [
    {{ over = "rounds", values = [10, 80], policy = "explore-then-commit" }},
    {{ over = "epsilon", values = [0.1, 1] }},
]
"""


def test_each_point_is_the_plain_experiment_of_that_length(cli, write):
    trends = cli.json("run", write(SWEPT))["sweep"]
    for place, rounds in enumerate((20, 200, 1500)):
        plain = cli.json("run", write(PLAIN), "--rounds", rounds)["policies"]
        for trend, policy in zip(trends, plain, strict=True):
            point = trend["points"][place]
            assert (trend["over"], point["value"]) == ("rounds", rounds)
            assert (point["regret"], point["regret_se"]) == (policy["regret"], policy["regret_se"])
            assert point["average_reward"] == pytest.approx(1 - policy["regret"] / rounds)


def test_a_default_follows_each_horizon_and_the_csv_names_its_round(cli, write, tmp_path):
    assert "rounds = 1500" in cli.output("run", write(SWEPT), "--csv", tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")[:3]
    # The arm that never pays is pulled ⌈(T / 2)^⅔ · (ln T)^⅓⌉ times.
    assert [(int(row["round"]), float(row["regret"])) for row in rows] == [
        *((20, 7), (200, 38), (1500, 161))
    ]


def test_a_short_point_does_not_cut_another_sweep_short():
    study = parse_study(MIXED)
    trends = trends_of(study, [*map(run, study.scenarios)])
    assert [trend.rounds.tolist() for trend in trends] == [[10, 80], [50, 50]]


def test_it_is_saved(tmp_path):
    study = replace(parse_study(SWEPT), text="")
    assert parse_study(text_of(study, tmp_path)).sweeps == study.sweeps


@pytest.mark.parametrize(
    ("value", "cause"), [(0, "at least 1"), (2.5, "a whole number"), (10**8, "past the limit")]
)
def test_a_value_must_be_a_number_of_rounds(cli, write, value, cause):
    message = cli.refusal("run", write(SWEPT.replace("1500", str(value))))
    assert f"[sweep]: values: rounds = {value}: " in message
    assert cause in message
