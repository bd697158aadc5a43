"""Pictures of the window and of an experiment's plot, drawn off screen."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEventLoop, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from engine.errors import InputError
from engine.experiment import Result
from engine.experiment.plan import marks
from engine.fields import one_of
from engine.saving import replacing, require_writable
from engine.study import PlotOptions, Study
from engine.theory import theory_of

from .canvas import apply_look
from .experiment.figure import Figure
from .experiment.findings import Findings
from .experiment.model import Lab
from .session import EXPERIMENT, STAGE
from .stage.model import Stage
from .theme import Look
from .window import Window

# Where Inter is not installed, a narrower font keeps the labels apart.
_SVG_FONT = b'font-family="Inter"'
_SVG_FONTS = b'font-family="Inter, Helvetica, Arial, Liberation Sans, sans-serif"'
PLOT_SIZE, PLOT_EM = (1600, 800), 20


def save_snapshot(study: Study, panel: int, arguments: argparse.Namespace) -> None:
    require_writable(arguments.output)
    _start_qt()
    window = Window(study, panel, arguments.run)
    try:
        session = window.session
        session.switch(
            arguments.screen.capitalize()
            if arguments.screen
            else session.screen
            if arguments.round is None
            else STAGE
        )
        session.lab.policy = _find_policy(session.stage, arguments.policy)
        if session.screen == EXPERIMENT:
            _finish(session.lab)
        else:
            _pose(session.stage, session.lab.policy, arguments)
        window.dark, window.presenting = arguments.theme == "dark", arguments.present
        window.resize(*arguments.size)
        window.show()
        while window.editor_screen.timer.isActive():  # until the preview is there
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        save_picture(window, arguments.output)
    finally:
        window.close()


def save_plot(study: Study, results: Sequence[Result], path: Path) -> None:
    _start_qt()
    theories = tuple(theory_of(panel, marks(panel.rounds)) for panel in study.panels)
    holder = QWidget()
    figure = Figure(holder)
    figure.resize(*PLOT_SIZE)
    apply_look(figure, Look(em=PLOT_EM))
    holder.show()
    figure.show_findings(Findings(study, tuple(results), theories, study.plot or PlotOptions()))
    save_picture(figure, path)
    holder.close()


def save_picture(widget: QWidget, path: Path) -> None:
    """In the format that the name ends in."""
    QApplication.processEvents()
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".svg":
                drawing = QSvgGenerator()
                drawing.setFileName(str(draft))
                drawing.setSize(widget.size())
                drawing.setViewBox(widget.rect())
                drawing.setResolution(widget.logicalDpiX())
                written = _paint(widget, drawing)
                del drawing  # which closes its file
                draft.write_bytes(draft.read_bytes().replace(_SVG_FONT, _SVG_FONTS))
            case ".pdf":
                document = QPdfWriter(str(draft))
                document.setResolution(widget.logicalDpiX())
                inches = QSizeF(widget.size()) / widget.logicalDpiX()
                document.setPageSize(
                    QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
                )
                document.setPageMargins(QMarginsF())
                written = _paint(widget, document)
            case _:
                written = widget.grab().save(str(draft))
        if not written:
            raise OSError("the disk may be full")


def _paint(widget: QWidget, device: QPaintDevice) -> bool:
    painter = QPainter(device)
    widget.render(painter, QPoint())
    return painter.end()


def _start_qt() -> None:
    if not QApplication.instance():
        QApplication(["banditorium", "-platform", "offscreen"])


def _finish(lab: Lab) -> None:
    lab.start()
    if lab.job:
        lab.job.join()
    if problem := lab.new_problem():
        raise InputError(problem)


def _pose(stage: Stage, policy: int, arguments: argparse.Namespace) -> None:
    shown, rounds = arguments.round or 0, stage.scenario.rounds
    if shown > rounds:
        raise InputError(f"--round: {shown:,} is past the scenario's {rounds:,} rounds")
    stage.view(stage.policies[policy])
    steps = stage.track.steps
    if arguments.step and (arguments.step > steps or not shown):
        raise InputError(f"--step: needs a --round, and {stage.racer.name} has {steps} steps")
    for racer in stage.policies:
        racer.recording.complete(shown)
    stage.playhead.jump(shown, steps - (arguments.step or steps))
    stage.truth_shown = arguments.truth


def _find_policy(stage: Stage, wanted: str | None) -> int:
    scenario = stage.scenario
    known: dict[str, int] = {}
    for index, player in enumerate(scenario.players):
        for word in (scenario.names[index], player.policy.kind, str(index + 1)):
            known.setdefault(word.lower(), index)
    return known[one_of(wanted, known, "--policy")] if wanted else scenario.featured
