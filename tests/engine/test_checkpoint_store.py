"""The file in which the runs' states wait."""

import os

import numpy as np

from banditorium.engine.experiment import checkpoint_store
from banditorium.engine.experiment.task import ResumeState
from banditorium.engine.simulation.loop import Checkpoint


def test_the_file_keeps_in_step_with_a_growing_state_and_is_emptied(monkeypatch):
    monkeypatch.setattr(checkpoint_store, "_MEMORY_BYTES", 0)
    states = checkpoint_store.CheckpointStore()

    def on_disk():
        return os.fstat(states._file.fileno()).st_size

    for stretch in range(1, 61):
        for key in (0, 1):
            memory = np.full(1000 * stretch, key + stretch, np.uint8)
            states.put(key, ResumeState(Checkpoint(stretch, {}, {"m": memory}), np.zeros(1)))
        assert states.get(0).checkpoint.policy["m"].tolist() == [stretch] * 1000 * stretch
    assert on_disk() < 4 * 2 * 60_000
    states.drop(0)
    assert states.get(1).checkpoint.policy["m"][-1] == 61
    states.drop(1)
    assert on_disk() == 0
