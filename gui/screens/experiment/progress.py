"""How far the experiment has come, and how long it still needs."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from banditorium.engine.core.number_format import counted

from ...models.experiment import ExperimentModel
from ...models.findings import Findings
from ...widgets.canvas import Canvas
from ...widgets.pen import Pen

_WORDS_EMS = 17


class Progress(Canvas):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Progress")
        self._shown: tuple[float, str] = 0.0, ""

    def show_progress(self, experiment: ExperimentModel, findings: Findings) -> None:
        shown = experiment.job.share_done if experiment.job else 0.0, _status(experiment, findings)
        if shown != self._shown:
            self._shown = shown
            self.update()

    def draw(self, pen: Pen, area: QRectF) -> None:
        (share, words), em, y = self._shown, pen.em, area.center().y()
        bar = QRectF(0.5 * em, y - 0.2 * em, max(area.width() - (_WORDS_EMS + 1) * em, 0), 0.4 * em)
        left = bar.right() + 0.7 * em
        pen.text(words, left, y, colour=pen.palette.quiet, room=area.right() - left)
        pen.box(bar, pen.palette.border, 0.2 * em)
        bar.setWidth(share * bar.width())
        pen.box(bar, pen.palette.text, 0.2 * em)


def _status(experiment: ExperimentModel, findings: Findings) -> str:
    job, result = experiment.job, findings.results[findings.panel]
    if not job:
        return "Not run"
    place = f"{result.reached if result else 0:,} of {findings.scenario.rounds:,}"
    if job.stopped or experiment.failure:
        return f"Stopped at round {place}"
    if job.ended:
        return f"{counted(job.experiment.total_pulls, 'pull')} in {_seconds(job.seconds)} s"
    left = job.seconds_left
    return f"Round {place}" + ("" if left is None else f", {_duration(left)} left")


def _seconds(seconds: float) -> str:
    return f"{seconds:,.1f}" if seconds >= 0.1 else "under 0.1"


def _duration(seconds: float) -> str:
    for size, unit in ((3600, "h"), (60, "min")):
        if seconds > 2 * size:
            return f"{round(seconds / size):,} {unit}"
    return f"{math.ceil(seconds)} s"
