"""Each command, from the start of Python to its end."""

import os
import subprocess
from functools import partial

from ..bench import command
from ..inputs import SCALES, lecture, saved
from ..report import Table

COMMANDS = (
    "list",
    "analyze {file}",
    "trace {file} --rounds {rounds}",
    "run {file} --csv {out}.csv",
    "run {file} --rounds {rounds} --plot {out}.png",
    "snapshot {file} --round {rounds} -o {out}.png",
    "snapshot {file} --screen bandit -o {out}.png",
)


def commands(bench):
    """Seconds for a whole command, timed once."""
    scales, rounds = bench.some(SCALES), bench.size(1000, 10)
    files = [saved(bench, lecture(bench, SCALES[name]), name) for name in scales]
    table, variables = Table("Command", *scales), os.environ | {"QT_QPA_PLATFORM": "offscreen"}

    def give(line, file):
        places = {"file": file, "out": bench.folder / "out", "rounds": rounds}
        words = command(*(word.format(**places) for word in line.split()))
        subprocess.run(words, check=True, capture_output=True, env=variables)

    for line in COMMANDS:
        shown = line.replace(" {file}", "").format(out="out", rounds=rounds)
        table.add(f"`{shown}`", *bench.fastest(*(partial(give, line, f) for f in files), repeats=1))
    return table
