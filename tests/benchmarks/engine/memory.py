"""The peak memory of experiments, from the kernel's high-water marks."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.engine.builders import race

from ..bench import command
from ..inputs import random_table, saved
from ..report import Table, at_most


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def peaks_of(words):
    """The command's, and its largest child's."""
    process, peaks = psutil.Popen(words, stdout=subprocess.DEVNULL), {}
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, OSError, IndexError):  # one has just ended
            for each in (process, *process.children()):
                peaks[each.pid] = peak_megabytes(each.pid)
        time.sleep(0.01)
    assert not process.returncode, f"{words} failed"
    return peaks.pop(process.pid), max(peaks.values(), default=0)


def memory(bench):
    """Peak MB of `run --jobs 2`. The target is 500 for each process."""
    table = Table("Scenario", "The command", "Its largest worker")
    wide = saved(bench, race(random_table(bench, 100, 50), "c-ucb", "ucb1"))
    cases = [
        ("`paper-fig-3`", "paper-fig-3", bench.size(20_000, 20), 500),
        ("`case-2`", "case-2", 200_000, 500),
        ("`report-fig-1`", "report-fig-1", 200, 100_000),
        ("C-UCB and UCB1 on 100 arms", wide, 1000, 10_000),
    ]
    for name, source, rounds, runs in bench.some(cases):
        peaks = peaks_of(command("run", source, "--rounds", rounds, "--runs", runs, "--jobs", 2))
        table.add(f"{name}, {runs:,} runs of {rounds:,}", *(at_most(500, peak) for peak in peaks))
    return table
