"""Whatever is done to a file, the readers give a bandit that plays, or an InputError."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from banditorium.engine import library
from banditorium.engine.errors import InputError
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.io.writing.text import text_of

from .builders import discrete, finish, formulas, read_data, solo, truth_of
from .random_formulas import random_formula

SAVED = Path(__file__).parent / "saved"
TABLE = "Sales\nstate,probability,Arm 1,Arm 2\nx1,25%,1,2\nx2,1/4,2.5,4\nx3,0.5,3,-1\n"
NUMBERS = ("0", "-1", "0.5", "2", "1e100", "-1e100", "1e-100", "5e-324", "1e308", "1e15", "1e-15")
PIECES = (
    *NUMBERS,
    *("nan", "inf", "9" * 400, "true", "[]", "[[]]", "{}", '""', '"x"', "1979-05-27", "x", "a"),
    *"[](){},;=\"'#\\\n\t\0.^*/<-%é価",
    *("floor(", "log(", "sqrt(", "**", "=="),
)


def damaged(text, rng):
    tokens = re.findall(r"[\w.]+|.", text, re.DOTALL)
    numbers = [index for index, token in enumerate(tokens) if token[0].isdigit()]
    for _ in range(rng.randint(1, 2)):
        if numbers and rng.random() < 0.6:
            tokens[rng.choice(numbers)] = rng.choice(NUMBERS)
        else:
            index = rng.randrange(len(tokens))
            piece = rng.choice(PIECES)
            tokens[index] = rng.choice(("", piece, tokens[index] + piece, rng.choice(tokens)))
    return "".join(tokens)


def assert_read_or_refused(read, texts):
    ends = Counter()
    for text in texts:
        try:
            bandit = read(text)
        except InputError as error:
            ends["refused" if 10 < len(str(error)) < 800 else text] += 1
            continue
        truth = truth_of(bandit)
        assert np.isfinite(truth.gaps).all(), text
        assert not np.isnan(truth.pseudo_gaps).any(), text
        assert np.isfinite(finish(solo(bandit, "c-ucb", rounds=3)).log.realised_regret).all(), text
        ends["read"] += 1
    assert set(ends) == {"read", "refused"}


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.toml")), ids=lambda path: path.stem)
@pytest.mark.quick_every(3)
def test_damaged_scenarios(path):
    def read_and_save(text):
        saved = text_of(parse_study(text, SAVED), SAVED)
        try:
            return parse_study(saved, SAVED).panels[-1].bandit
        except InputError as error:
            pytest.fail(f"{error}\n{saved}")

    rng, text = random.Random(path.stem), path.read_text("utf-8")
    assert_read_or_refused(read_and_save, (damaged(text, rng) for _ in range(120)))


def test_damaged_tables():
    rng = random.Random(1)
    texts = (damaged(TABLE, rng) for _ in range(600))
    assert_read_or_refused(read_data, texts)


@pytest.mark.slow
def test_damaged_formulas():
    rng = random.Random(1)
    texts = (damaged(random_formula(rng), rng) for _ in range(400))
    assert_read_or_refused(lambda text: formulas("x", text, a=discrete(0, 2)), texts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rewards = " + "[" * 1000 + "]" * 1000, "nested too deeply"),
        (f"probabilities = [1]\nlower = {[[0]] * 201}\nupper = {[[1]] * 201}", "limit of 200"),
        ("probabilities = [1]\nlower = [[2]]\nupper = [[1]]", "arm 1: state 1: 2 is above"),
        ("probabilities = [1]\nlower = [[2]]", '"upper" is missing'),
        ("probabilities = [1]\nlower = [[0]]\nupper = [[1e-200]]", "nearer to 0"),
        ("probabilities = [1]\nrewards = [[2]]\nstates = ['a', 'b']", "2 names for 1 state"),
    ],
    ids=lambda value: value[-20:],
)
def test_tables_that_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        library.load(write(f'[bandit]\nkind = "table"\n{text}'))
