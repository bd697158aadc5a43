"""A run's rounds, or an experiment's curves, as CSV."""

import csv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TextIO

from engine.errors import InputError
from engine.experiment import Result, Trend
from engine.experiment.export import write_csv, write_sweep_csv
from engine.replay.round_table import HEADER, round_rows
from engine.study import Study
from engine.writing.saving import replacing

from ..kit.chore import Steps
from ..kit.theme import LIGHT
from ..stage.model import Stage
from .files import saved
from .slide import stage_slide

_ROUNDS_AT_A_TIME = 500


def save_rounds(stage: Stage, rounds: range, path: Path) -> Steps:
    """Of the players that are in view: a person's hidden rivals stay hidden."""
    with (
        stage_slide(stage, LIGHT) as screen,
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        twin, writer = screen.stage, csv.writer(file)
        racers = sorted(
            (screen.frame.racer, *screen.frame.rivals), key=lambda racer: racer.index or 0
        )
        writer.writerow(HEADER)
        for start in range(0, len(rounds), _ROUNDS_AT_A_TIME):
            part = rounds[start : start + _ROUNDS_AT_A_TIME]
            while twin.recorder.behind(twin.recordings, part[-1]):
                twin.jump(part[-1])
                screen.refresh()
                yield start / len(rounds)
            for racer in racers:
                if own := range(part.start, min(part.stop, racer.recording.length + 1)):
                    writer.writerows(
                        round_rows(twin.scenario.bandit, racer.name, racer.recording, own)
                    )
            yield start / len(rounds)
    return saved(path)


def save_curves(results: Sequence[Result | None], path: Path) -> Steps:
    ready = [result for result in results if result]
    return _save_results(partial(write_csv, ready) if ready else None, path)


def save_sweep(study: Study, trends: Sequence[Trend], path: Path) -> Steps:
    return _save_results(partial(write_sweep_csv, study, trends) if trends else None, path)


def _save_results(write: Callable[[TextIO], None] | None, path: Path) -> Steps:
    if not write:
        raise InputError("The experiment has no results yet.")
    yield 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        write(file)
    return saved(path)
