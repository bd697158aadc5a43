"""The benchmark still runs. Its times are not judged here."""

import os
import re
import subprocess
import sys

import pytest

from tests.benchmarks.__main__ import GROUPS
from tests.benchmarks.bench import ROOT
from tests.benchmarks.report import Table, at_least, at_most


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, and picks its cores")
@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.slow
def test_every_part_gives_a_table_of_figures(group):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.benchmarks", group, "--quick", "--seed", "5"],
        cwd=ROOT,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        encoding="utf-8",
    )
    sections = dict(re.findall(r"^## `(\w+)`$(.*?)(?=^## )", printed, re.MULTILINE | re.DOTALL))
    assert [*sections] == [part.__name__ for part in GROUPS[group]]
    for text in sections.values():
        assert re.search(r"--: \|\n\| .+ \| .*[\d`]", text)
        assert "nan" not in text


def test_a_figure_past_its_target_is_marked_and_listed():
    table = Table("Case", "ms", "Gain")
    table.add("Small", at_most(50, 50.0), at_least(1.7, 1.49, "×"))
    table.add("Large", at_most(50, 1234.5), 12.34)
    assert str(table).splitlines()[2:] == [
        "| Small | 50.0 ✓ | **1.49×** ✗ |",
        "| Large | **1,234** ✗ | 12.3 |",
    ]
    assert [*table.misses()] == ["Small; Gain: 1.49×", "Large; ms: 1,234"]
