"""What the window's screens have in common."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from banditorium.engine.errors import InputError
from banditorium.engine.simulation.scenario import Scenario

from .canvas import Canvas
from .controls import Button
from .keys import Command


class Screen(Canvas):
    """It mirrors a model. Whatever the user does to that goes through `perform`."""

    revised = Signal(Scenario)
    new_seed = Signal()
    failed = Signal(str)
    hinted = Signal(str)
    acting = Signal()

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.commands: dict[str, dict[str, Command]] = {}
        """By group, then by the name that buttons ask for."""

    def refresh(self) -> None:
        raise NotImplementedError

    def turn_page(self, by: int) -> None:
        """What a clicker does outside a lesson."""

    def target(self, name: str | int) -> tuple[QWidget, QRect] | None:
        """What a lesson's beat means by `name`."""
        return None

    def background(self) -> str:
        return self.look.palette.page

    def perform(self, action: Callable[..., object], *arguments: object) -> None:
        self.acting.emit()
        try:
            action(*arguments)
        except InputError as error:
            self.failed.emit(str(error))
        self.refresh()

    def performing(self, action: Callable[..., object]) -> Callable[..., None]:
        return lambda *arguments: self.perform(action, *arguments)

    def new_command(
        self,
        label: str,
        keys: str,
        action: Callable[[], object],
        shown: str = "",
        repeats: bool = False,
    ) -> Command:
        command = Command(label, tuple(keys.split()), partial(self.perform, action), shown, repeats)
        command.bind(self)
        return command

    def command(self, name: str) -> Command:
        return next(group[name] for group in self.commands.values() if name in group)

    def button(self, name: str, words: str = "") -> Button:
        command = self.command(name)
        return Button(self, words or command.label, command.run, command.tip)


def whole(widget: QWidget | None) -> tuple[QWidget, QRect] | None:
    return (widget, widget.rect()) if widget else None
