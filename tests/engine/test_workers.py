"""Worker processes that are stopped as they start, or lose their parent."""

import subprocess
import sys

import psutil
import pytest

from banditorium.engine.errors import WorkerLostError
from banditorium.engine.experiment import Workers

from .test_commands import ROOT
from .test_interrupts import is_running, wait_until

PARENT = """
from banditorium.engine.experiment import Workers
Workers(1).submit(exec, "import os; print(os.getpid(), flush=True)\\n{task}").result()
"""


@pytest.mark.parametrize("size", [1, 1_000_000])
def test_a_worker_can_be_stopped_while_it_starts(size):
    with Workers(1) as workers:
        task = workers.submit(len, bytes(size))
        wait_until(task.running)
    assert isinstance(task.exception(), WorkerLostError)


@pytest.mark.parametrize(
    "task",
    [
        "while True: pass",
        pytest.param(
            "sum(range(10**15))",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's SIGIO"),
        ),
    ],
)
def test_a_busy_worker_ends_with_its_parent(task):
    command = [sys.executable, "-c", PARENT.format(task=task)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        worker.parent().kill()
        try:
            wait_until(lambda: not is_running(worker), 10)
        finally:
            if is_running(worker):
                worker.kill()


def test_only_yielding_workers_have_a_low_priority():
    def priority(yielding):
        with Workers(1, yielding) as workers:
            return workers.submit(eval, "__import__('psutil').Process().nice()").result()

    usual = psutil.Process().nice()
    low = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else min(usual + 10, 19)
    assert (priority(False), priority(True)) == (usual, low)
