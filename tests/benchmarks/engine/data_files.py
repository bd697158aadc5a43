"""Reading large data files, through the command."""

import subprocess
from functools import partial

import numpy as np

from ..bench import command
from ..report import Table, at_most
from .memory import peaks_of

HEADER = "user_id,timestamp,variant,country,device,age,position,session,revenue,clicked"


def write_log(bench, rows, copies=1):
    """An A/B test's export, with ten columns."""
    rng, path = np.random.default_rng(bench.seed), bench.folder / f"log-{rows * copies}.csv"
    columns = (
        np.arange(rows) + 100_000,
        np.datetime64("2026-03-01T00:00:00") + np.sort(rng.integers(0, 2_000_000, rows)),
        rng.choice(["control", "bold", "plain", "green"], rows),
        rng.choice(["DE", "FR", "US"], rows),
        rng.choice(["phone", "desktop"], rows),
        rng.integers(18, 80, rows),
        rng.integers(1, 4, rows),
        np.strings.mod("s%x", rng.integers(0, 2**32, rows)),
        rng.exponential(20, rows).round(2),
        (rng.random(rows) < 0.1).astype(int),
    )
    lines = zip(*(column.astype(str).tolist() for column in columns), strict=True)
    body = "\n".join(map(",".join, lines)) + "\n"
    with path.open("w") as file:
        file.writelines([HEADER + "\n", *[body] * copies])
    return path


def logs(bench):
    """`analyze` on a log of ten columns, from the start of Python."""
    table, rows = (
        Table("Log", "Seconds", "Peak MB", "Over a tenth of the rows"),
        bench.size(10**6, 500),
    )
    tenth, whole, tenfold = (
        write_log(bench, rows // 10),
        write_log(bench, rows),
        write_log(bench, rows, 10),
    )

    def analyze(path, reward):
        words = command("analyze", path, "--column", f"reward={reward}")
        return subprocess.run(words, capture_output=True, check=path != tenfold)

    for reward in bench.some(("clicked", "revenue")):
        small, large = bench.fastest(*(partial(analyze, path, reward) for path in (tenth, whole)))
        peak, _ = peaks_of(command("analyze", whole, "--column", f"reward={reward}"))
        figures = at_most(3, large), at_most(500, peak), at_most(11, large / small, "×")
        table.add(f"{rows:,} rows, `{reward}`", *figures)
    (seconds,) = bench.fastest(partial(analyze, tenfold, "clicked"), repeats=1)
    ending = "refused" if analyze(tenfold, "clicked").returncode else "read"
    table.add(f"{10 * rows:,} rows, {ending}", seconds, "", at_most(11, seconds / large, "×"))
    return table
