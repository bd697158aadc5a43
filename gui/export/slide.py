"""A copy of a screen at slide size, off screen, whatever the window's own size."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from ..experiment.figure import Figure
from ..experiment.findings import Findings
from ..kit.canvas import apply_look
from ..kit.layout import DOWN, arrange
from ..kit.style_sheet import style_sheet
from ..kit.theme import Look, Palette
from ..stage.model import Stage
from ..stage.screen import StageScreen

SLIDE = (1920, 1080)
_ROWS_OF_TEXT = 45


@contextmanager
def stage_slide(
    stage: Stage, palette: Palette, panel: str = "", size: tuple[int, int] = SLIDE
) -> Iterator[StageScreen]:
    """Of one `panel`, or else of those in view. It has a playhead of its own."""
    twin = stage.twin()
    twin.enlarged = panel or stage.enlarged
    look = Look(palette, round(size[1] / _ROWS_OF_TEXT)).enlarged(bool(twin.enlarged))
    with _holder(look, size) as holder:
        screen = StageScreen(holder, twin)
        _show(holder, screen, look)
        screen.refresh()
        for button in (screen.explore, screen.original):
            button.hide()
        try:
            yield screen
        finally:
            screen.timer.stop()


@contextmanager
def figure_slide(findings: Findings, look: Look, size: tuple[int, int] = SLIDE) -> Iterator[Figure]:
    with _holder(look, size) as holder:
        figure = Figure(holder)
        _show(holder, figure, look)
        figure.show_findings(findings)
        yield figure


def lay_out() -> None:
    for _ in range(3):  # each level of nested layouts asks the next
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


@contextmanager
def _holder(look: Look, size: tuple[int, int]) -> Iterator[QWidget]:
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    holder.setStyleSheet(style_sheet(look))
    holder.setFixedSize(*size)
    try:
        yield holder
    finally:
        holder.close()
        holder.deleteLater()


def _show(holder: QWidget, content: QWidget, look: Look) -> None:
    arrange(holder, DOWN, content)
    apply_look(holder, look)
    holder.show()
