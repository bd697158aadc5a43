"""`simulate` gives the numbers and the errors of the file that says the same."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from banditorium.engine import library, simulate
from banditorium.engine.errors import InputError
from banditorium.engine.experiment import run
from banditorium.engine.io.reading.scenario import parse_study

from .extensions.discounted_ucb import DiscountedUcb

ROOT = Path(__file__).parents[2]
COINS = {"kind": "bernoulli", "means": [0.25, 0.75]}
BANDIT = '[bandit]\nkind = "bernoulli"\nmeans = [0.25, 0.75]\n'
POLICIES = '[[policy]]\nkind = "ucb1"\n[[policy]]\nkind = "epsilon-greedy"\nepsilon = 0.5\n'
SMALL = {"rounds": 40, "runs": 5}


def finals(result):
    return {policy.name: policy.realised_regret.final.tolist() for policy in result.policies}


def python(code, folder=ROOT):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().split()


def test_it_gives_what_the_command_gives_for_the_same_file(cli, write):
    result = simulate(COINS, ["ucb1", {"kind": "epsilon-greedy", "epsilon": 0.5}], 40, 5, seed=7)
    path = write(f"rounds = 40\nruns = 5\nseed = 7\n{BANDIT}{POLICIES}")
    printed = cli.json("run", path)["policies"]
    assert [(p.name, p.regret.mean[-1]) for p in result.policies] == [
        (p["name"], p["regret"]) for p in printed
    ]


def test_what_is_not_given_comes_from_the_scenario(write):
    path = write(f'rounds = 30\nruns = 4\nseed = 9\nties = "first"\n{BANDIT}{POLICIES}')
    scenario = library.load(path)
    assert finals(simulate(path)) == finals(simulate(str(path))) == finals(run(scenario))
    assert finals(simulate(path, seed=0)) == finals(run(replace(scenario, seed=0)))
    other = simulate(path, "thompson", runs=2).scenario
    assert (other.names, other.rounds, other.runs, other.ties) == (("Thompson",), 30, 2, "first")


def test_a_bandit_is_a_name_a_whole_files_keys_or_an_object():
    scenario = library.load("case-2")
    wanted = finals(run(replace(scenario, **SMALL)))
    whole = {"seed": scenario.seed, "bandit": scenario.bandit.spec()}
    for source in ("Case-2", scenario, whole):
        assert finals(simulate(source, **SMALL)) == wanted
    assert finals(simulate(scenario.bandit, seed=scenario.seed, **SMALL)) == wanted


def test_a_panel_can_be_chosen(write):
    path = write(f"{BANDIT}[[panel]]\n[[panel]]\nbandit.means = [0, 0, 1]")
    assert simulate(path, panel=2, **SMALL)["UCB1"].pulls.mean.shape == (3, 40)


def test_a_bandit_is_a_data_file_with_or_without_options(write):
    path = write("a,b,c\n1,5,2\n2,7,1\n", "sales.csv")
    assert simulate(path, **SMALL).scenario.bandit.problem.names == ("a", "b", "c")
    keys = {"file": path, "columns": {"ignore": ("b",)}}
    assert simulate(keys, **SMALL).scenario.bandit.problem.names == ("a", "c")


@pytest.mark.parametrize(
    "means",
    [
        (0.25, 0.75),
        np.array([0.25, 0.75], np.float32),
        np.array([0.25, 0.75], np.longdouble),
        [np.float16(0.25), np.array(0.75)],
        pd.Series([0.25, 0.75], index=["a", "b"]),
        {"a": Fraction(1, 4), "b": 0.75}.values(),
    ],
)
def test_numbers_come_in_any_of_pythons_and_numpys_types(means):
    policies = np.array(["ucb1", "random"])
    result = simulate(COINS | {"means": means}, policies, np.int64(40), 5.0, np.uint8(1))
    assert finals(result) == finals(simulate(COINS, ["ucb1", "random"], **SMALL))


def test_a_table_is_an_array_of_whole_numbers_that_the_caller_keeps():
    rewards, names = np.array([[1, 4], [3, 1]]), np.array(["left", "right"])
    keys = {"kind": "table", "probabilities": np.full(2, 0.5), "rewards": rewards, "names": names}
    bandit = simulate(keys, {"kind": "gradient", "baseline": np.False_}, **SMALL).scenario.bandit
    rewards[0, 0] = 9
    assert (bandit.rewards.tolist(), bandit.problem.names) == ([[1, 4], [3, 1]], ("left", "right"))


def test_a_policy_class_plays_as_it_is():
    assert simulate(COINS, DiscountedUcb, **SMALL).scenario.names == ("Discounted",)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"runs": 0}, f"runs = 0\n{BANDIT}"),
        ({"rounds": 2.5}, f"rounds = 2.5\n{BANDIT}"),
        ({"rounds": 10**9}, f"rounds = 1000000000\n{BANDIT}"),
        ({"seed": np.True_}, f"seed = true\n{BANDIT}"),
        ({"ties": "last"}, f'ties = "last"\n{BANDIT}'),
        ({"policies": []}, f"policy = []\n{BANDIT}"),
        ({"policies": ["ucb"]}, f'{BANDIT}[[policy]]\nkind = "ucb"'),
        ({"policies": [3]}, f"{BANDIT}[[policy]]\nkind = 3"),
        ({"policies": {"kind": "ucb1", "k": 1}}, f'{BANDIT}[[policy]]\nkind = "ucb1"\nk = 1'),
        ({"policies": ["ucb1"] * 13}, BANDIT + '[[policy]]\nkind = "ucb1"\n' * 13),
        ({"bandit": COINS | {"means": np.array([0.25, np.nan])}}, BANDIT.replace("0.75", "nan")),
        ({"bandit": COINS | {"means": np.eye(1)}}, BANDIT.replace("0.25, 0.75", "[1]")),
        ({"bandit": {}}, "[bandit]"),
    ],
)
def test_a_mistake_gets_the_error_that_a_file_gets(arguments, text):
    with pytest.raises(InputError) as in_a_file:
        parse_study(text)
    with pytest.raises(InputError) as in_a_call:
        simulate(**{"bandit": COINS} | arguments)
    assert str(in_a_call.value) == str(in_a_file.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bandit": [0.4, 0.6]}, "bandit: must be keys such as"),
        ({"bandit": "two-coin"}, 'Did you mean "two-coins"'),
        ({"bandit": COINS | {1: 2}}, "a key must be text, not 1"),
        ({"policies": "absent.py"}, "absent.py: the policy cannot be read"),
        ({"panel": 2}, "there is no panel 2"),
    ],
)
def test_a_mistake_that_no_file_can_make_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(**{"bandit": COINS} | arguments)


@pytest.mark.parametrize(
    "setting", [{"runs": 0}, {"rounds": -1}, {"rounds": "5"}, {"seed": -1}, {"ties": "frist"}]
)
def test_a_replaced_setting_is_checked_too(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        run(replace(library.load(), **setting))


def test_a_replaced_setting_may_be_numpys():
    assert run(replace(library.load(), rounds=np.int32(20), runs=np.float64(2))).reached == 20


def test_an_unknown_name_is_answered_with_the_known_ones():
    with pytest.raises(KeyError, match="Known: UCB1"):
        simulate(COINS, "ucb1", **SMALL)["ucb"]


def test_importing_the_engine_imports_nothing_else():
    assert python("import sys, engine; print('numpy' in sys.modules, *dir(engine)[-2:])") == [
        *("False", "environment", "simulate")
    ]


def test_a_clone_has_both_functions_and_loads_no_optional_library():
    code = f"""
from engine import environment, simulate
import sys, engine
simulate({COINS}, "ucb1", 5, 2)._repr_html_()
print(engine.simulate is simulate, engine.environment is environment, callable(environment))
print(*{{"gymnasium", "pandas", "PySide6", "matplotlib"}} & set(sys.modules))
"""
    assert python(code) == ["True"] * 3
