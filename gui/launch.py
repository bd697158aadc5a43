"""Starting Qt: for the real window, or off screen for a picture of it."""

import argparse
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QIODevice, QSaveFile, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QImageWriter
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from engine.fields import one_of
from engine.scenario import Scenario

from .stage.frame import Racer
from .stage.model import Stage
from .window import SMALLEST, Window


def open_window(scenario: Scenario, run: int, without_display: Callable[[str], None]) -> None:
    application = _start_qt(without_display)
    window = Window(scenario, run)

    def show_error(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(kind, error, trace)
        window.banner.error(f"Something went wrong, but you can carry on: {error!r}")

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not hear Ctrl-C inside Qt's loop
    room = application.primaryScreen().availableSize()
    window.resize(
        max(SMALLEST[0], round(0.9 * room.width())), max(SMALLEST[1], round(0.9 * room.height()))
    )
    window.showMaximized()
    gc.freeze()  # or a full collection would walk all of Qt's wrappers, and drop frames
    application.exec()


def save_snapshot(scenario: Scenario, arguments: argparse.Namespace) -> None:
    path = Path(arguments.output)
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{path}: a snapshot's name must end in .png or .jpg")
    shown = arguments.round or 0
    if shown > scenario.rounds:
        raise InputError(f"--round: {shown:,} is past the scenario's {scenario.rounds:,} rounds")
    if not QApplication.instance():
        QApplication(["banditorium", "-platform", "offscreen"])
    window = Window(scenario, arguments.run)
    try:
        _pose(window.stage, shown, arguments)
        window.dark, window.presenting = arguments.theme == "dark", arguments.present
        window.resize(*arguments.size)
        window.mirror()
        window.show()
        QApplication.sendPostedEvents()
        _write(window, path)
    finally:
        window.close()


def _pose(stage: Stage, shown: int, arguments: argparse.Namespace) -> None:
    if arguments.policy:
        stage.view(_find_policy(stage, arguments.policy))
    steps = stage.track.steps
    if arguments.step and (arguments.step > steps or not shown):
        raise InputError(f"--step: needs a --round, and {stage.racer.name} has {steps} steps")
    for racer in stage.policies:
        racer.recording.complete(shown)
    stage.playhead.jump(shown, steps - (arguments.step or steps))
    stage.truth_shown = arguments.truth


def _find_policy(stage: Stage, wanted: str) -> Racer:
    known: dict[str, Racer] = {}
    for number, racer in enumerate(stage.policies, start=1):
        for word in (racer.name, racer.recording.player.policy.kind, str(number)):
            known.setdefault(word.lower(), racer)
    return known[one_of(wanted, known, "--policy")]


def _write(window: Window, path: Path) -> None:
    file = QSaveFile(str(path))
    writer = QImageWriter(file, path.suffix[1:].lower().encode())
    if not (
        file.open(QIODevice.OpenModeFlag.WriteOnly)
        and writer.write(window.grab().toImage())
        and file.commit()
    ):
        raise InputError(f"{path}: cannot be written: {file.errorString()}")


def _start_qt(without_display: Callable[[str], None]) -> QApplication:
    """Qt aborts the process when it finds no display, so the last word is had in its handler."""
    warnings: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            warnings.append(message)
            return
        try:
            without_display("\n".join(warnings) or message)
            sys.stdout.flush()
        finally:
            os._exit(0)

    qInstallMessageHandler(listen)
    application = QApplication(["banditorium"])
    qInstallMessageHandler(None)
    application.setApplicationName("Banditorium")
    return application
