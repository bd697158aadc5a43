"""A sweep's point is the plain experiment with that setting."""

import statistics
from dataclasses import replace

import numpy as np
import pytest

from banditorium.engine import library
from banditorium.engine.core import limits
from banditorium.engine.errors import InputError
from banditorium.engine.experiment import run, trends_of
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.io.writing.text import text_of
from banditorium.engine.sweep import suggested, sweepable

from .test_run_command import read_csv

COINS = 'kind = "bernoulli"\nmeans = [0.25, 0.75, 0.5]'
DRAWN = 'kind = "gaussian"\narms = {}\ndraw = "per-run"\nsd = {}\naround = {}'
TABLE = 'kind = "table"\nprobabilities = [0.5, 0.5]\nrewards = [[1, 4], [3, 1]{}]'
FORMULA = (
    'kind = "formula"\nrewards = ["x", "1 - x"]\n'
    'latent.x = {{ distribution = "uniform", high = {} }}'
)
POLICIES = '[[policy]]\nkind = "thompson"\n\n[[policy]]\nkind = "epsilon-greedy"\n'
EPSILON = '[sweep]\nover = "epsilon"\nvalues = [0.5, 0.05]\n'


def text(sweep="", bandit=COINS, setting=""):
    return f"rounds = 60\nruns = 5\n\n[bandit]\n{bandit}\n\n{POLICIES}{setting}\n{sweep}"


def sweep_of(over, values):
    return f'[sweep]\nover = "{over}"\nvalues = {values}\n'


@pytest.mark.parametrize(
    ("over", "values", "bandit", "plain_bandit", "setting"),
    [
        ("epsilon", [0.5, 0.05], COINS, COINS, "epsilon = 0.5"),
        ("Step_Size", [0.1, 0.7], COINS, COINS, "step_size = 0.7"),
        ("bandit.gap", [0, 0.125], COINS, 'kind = "bernoulli"\nmeans = [0.625, 0.75, 0.625]', ""),
        ("bandit.means.3", [0, 1], COINS, COINS.replace("0.5]", "1]"), ""),
        ("bandit.arms", [2, 7], DRAWN.format(3, 1, 0), DRAWN.format(7, 1, 0), ""),
        ("bandit.sd", [1, 3], DRAWN.format(3, 1, 0), DRAWN.format(3, 3, 0), ""),
        ("bandit.around", [1, 4], DRAWN.format(3, 1, 2), DRAWN.format(3, 1, 4), ""),
        ("bandit.arms", [1, 2], TABLE.format(", [9, 9]"), TABLE.format(""), ""),
        ("bandit.latent.x.high", [1, 3], FORMULA.format(2), FORMULA.format(3), ""),
    ],
)
def test_a_point_is_the_plain_experiment(cli, write, over, values, bandit, plain_bandit, setting):
    trend = cli.json("run", write(text(sweep_of(over, values), bandit)))["sweep"][-1]
    plain = cli.json("run", write(text("", plain_bandit, setting)))["policies"][-1]
    assert (trend["name"], trend["over"]) == (plain.pop("name"), over.lower())
    assert [point["value"] for point in trend["points"]] == sorted(values)
    del plain["pulls"]
    assert {key: trend["points"][-1][key] for key in plain} == plain
    assert trend["points"][0]["regret"] != plain["regret"]


@pytest.mark.parametrize("around", [0, 4, 1e9])
def test_the_average_reward_is_that_of_the_traces(cli, write, around):
    bandit = DRAWN.format(3, 1, around)
    point = cli.json("run", write(text(EPSILON, bandit)))["sweep"][0]["points"][1]
    path = write(text("", bandit, "epsilon = 0.5"))
    traces = (cli.json("trace", path, "--run", n)["policies"][1] for n in range(1, 6))
    averages = [statistics.mean(trace["rewards"]) for trace in traces]
    assert point["average_reward"] == pytest.approx(statistics.mean(averages), abs=1e-4)
    assert point["average_reward"] == pytest.approx(around, abs=2)
    assert point["average_reward_se"] == pytest.approx(statistics.stdev(averages) / 5**0.5, 1e-3)


def test_the_printed_table_the_json_and_the_csv_agree_in_every_panel(cli, write, tmp_path):
    path = write(text(EPSILON + "[[panel]]\n[[panel]]\nbandit.means = [0.1, 0.9]"))
    printed = cli.output("run", path, "--csv", tmp_path / "sweep.csv")
    panels = cli.json("run", path)["panels"]
    points = [point for panel in panels for point in panel["sweep"][0]["points"]]
    rows = read_csv(tmp_path / "sweep.csv")
    assert [{key: float(row[key]) for key in points[0]} for row in rows] == points
    assert [row["panel"] for row in rows] == ["Panel 1", "Panel 1", "Panel 2", "Panel 2"]
    lines = [line.split() for line in printed.splitlines() if "epsilon =" in line]
    assert [float(words[4]) for words in lines] == pytest.approx(
        [point["regret"] for point in points], abs=0.06
    )
    assert cli.json("run", path, "--panel", 2)["sweep"] == panels[1]["sweep"] != panels[0]["sweep"]


def test_one_run_has_no_error(cli, write):
    point = cli.json("run", write(text(EPSILON)), "--runs", 1)["sweep"][0]["points"][0]
    assert point["regret_se"] is point["average_reward_se"] is None


def test_unfinished_points_are_compared_at_a_round_that_all_have_reached():
    study = parse_study(text(EPSILON))
    base, low, high = study.scenarios
    assert trends_of(study, [run(base), run(low), None]) == []
    (trend,) = trends_of(study, [run(base), run(low), run(replace(high, rounds=20))])
    early = [run(replace(point, rounds=20)).policies[0].regret.mean[-1] for point in (low, high)]
    assert (trend.rounds.tolist(), trend.regret.mean.tolist()) == ([20, 20], pytest.approx(early))
    (trend,) = trends_of(study, [run(replace(base, rounds=20)), run(low), run(high)])
    assert (trend.rounds.tolist(), trend.regret.mean.tolist()) == ([20, 20], pytest.approx(early))


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        (sweep_of("epsilom", [0, 1]), '[sweep]: over: unknown key "epsilom". Did you mean "epsil'),
        (sweep_of("gap", [0, 0.1]), 'Did you mean "bandit.gap"'),
        (sweep_of("epsilon", [0, 2]), "[sweep]: values: epsilon = 2: 2 is past the limit of 1"),
        (sweep_of("epsilon", [0.1]), "values: give at least two"),
        (sweep_of("epsilon", [0.1, 0.1]), "values: 0.1 is given twice"),
        (sweep_of("epsilon", '[0, "x"]'), "values: value 2: must be a number"),
        (sweep_of("epsilon", 3), "values: must be a list"),
        (sweep_of("bandit.gap", [0, 0.9]), "bandit.gap = 0.9: means: arm 1: must be at least 0"),
        (sweep_of("bandit.arms", [2, 4]), "bandit.arms = 4: the bandit lists only 3"),
        (sweep_of("bandit.arms", [2, 2.5]), "bandit.arms = 2.5: must be a whole number"),
        (sweep_of("initial", [*range(26)]), "values: 26 values is past the limit of 25"),
        (sweep_of("initial", [*range(25)]) + "[[panel]]\n" * 5, "125 points (values × policies"),
        ("[sweep]\nvalues = [0, 1]", '[sweep]: "over" is missing'),
        ('[sweep]\nover = "epsilon"', '[sweep]: "values" is missing'),
        (EPSILON + 'policy = "tompson"', 'unknown policy "tompson". Did you mean "thompson"'),
        (EPSILON + 'policy = "Thompson"', 'over: unknown key "epsilon"'),
        (EPSILON + "log = true", '[sweep]: unknown key "log"'),
        (2 * EPSILON.replace("[sweep]", "[[sweep]]"), "[[sweep]]: ε-greedy is in two sweeps"),
    ],
)
def test_a_refusal_names_the_key(cli, write, sweep, message):
    assert message in cli.refusal("run", write(text(sweep)))


def test_a_sweep_counts_toward_the_memory_limit(cli, write):
    path = write(text(sweep_of("bandit.arms", [*range(176, 201)]), DRAWN.format(2, 1, 0)))
    assert "GB of memory" in cli.refusal("run", path, "--runs", limits.RUNS)


def test_around_is_only_for_drawn_means():
    with pytest.raises(InputError, match='"means" or "around"'):
        parse_study(text("", 'kind = "gaussian"\nmeans = [0, 1]\naround = 4'))


@pytest.mark.parametrize("header", ["[sweep]", "[[sweep]]", "[Sweep]"])
def test_an_edited_sweep_is_saved_with_its_comments(header, tmp_path):
    study = parse_study(text(f'{header}\n# why\nover = "Epsilon" # this\nvalues = [0.5, 0.05]\n'))
    edited = study.swept((replace(study.sweeps[0], values=(0.0, 1.0)),))
    saved = text_of(edited, tmp_path)
    assert '# why\nover = "Epsilon" # this\nvalues = [0, 1]\n' in saved
    assert (parse_study(saved).sweeps, parse_study(saved).plot) == (edited.sweeps, study.plot)
    assert parse_study(text_of(study.swept(()), tmp_path)).sweeps == ()


def test_an_edit_ends_only_the_sweep_that_it_leaves_nothing_to_vary(tmp_path):
    study = library.load_study("sutton-barto-2-6")
    (panel,) = study.panels
    assert parse_study(text_of(study, tmp_path)).sweeps == study.sweeps
    assert study.revised(0, replace(panel, players=panel.players[1:])).sweeps == study.sweeps[1:]


def test_an_edit_tells_which_sweeps_it_dropped():
    gap = '[[sweep]]\nover = "bandit.gap"\nvalues = [0.1, 0.2]\npolicy = "thompson"\n'
    study = parse_study(text(gap + EPSILON.replace("[sweep]", "[[sweep]]")))
    (panel,) = study.panels

    def news(**changes):
        return study.revised(0, replace(panel, **changes)).sweeps_lost_since(study)

    assert news(rounds=9) == ""
    assert news(players=panel.players[:1]) == "The sweep over ε no longer fits, so it was dropped."
    assert news(players=library.load().players) == (
        "The sweeps over gap and ε no longer fit, so they were dropped."
    )


@pytest.mark.quick_every(4)
@pytest.mark.parametrize("name", ["five-arms", "case-2", "sutton-barto-2-5", "pricing"])
def test_whatever_is_offered_has_values_to_start_from(name):
    study = library.load_study(name)
    for over in sweepable(study.panels[0]):
        swept = study.swept((suggested(over, study.panels[0]),))
        assert np.ptp(swept.sweeps[0].values) > 0


def test_a_single_listed_arm_is_not_offered_as_a_number_of_arms():
    bandits = 'kind = "bernoulli"\nmeans = [0.5]', DRAWN.format(1, 1, 0)
    listed, drawn = (sweepable(parse_study(text("", bandit)).panels[0]) for bandit in bandits)
    assert ("bandit.arms" in listed, "bandit.arms" in drawn) == (False, True)
