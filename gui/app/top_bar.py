"""The bar across the top: what is open, the screens, and the window's own buttons."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from ..session import SCREENS, STAGE, Session
from ..widgets.controls import Button, MenuButton, Tabs, menu_text
from ..widgets.keys import Command
from ..widgets.layout import ACROSS, DOWN, Bar, Stack, arrange


class TopBar(QWidget):
    panel_chosen = Signal(int)

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        commands: Mapping[str, Command],
        fill_menu: Callable[[QMenu], None],
    ) -> None:
        super().__init__(parent)
        self._session = session
        self.title = MenuButton(self, "", fill_menu)
        self.title.set_flat()
        self.panel = MenuButton(self, "", self._offer_panels)
        self.screens = Tabs(self, SCREENS)
        self.buttons = {
            name: Button(self, commands[name].label, commands[name].run, commands[name].tip)
            for name in ("truth", "present", "settings", "keys")
        }
        self.buttons["keys"].set_words("?")
        for button in self.buttons.values():
            button.keep_whole()
        left = Stack(self, ACROSS, self.title, self.panel, None)
        right = Stack(self, ACROSS, None, *self.buttons.values(), gap=0.3)
        arrange(self, DOWN, Bar(self, (left, 1), self.screens, (right, 1)))

    def mirror(self, presenting: bool, settings_open: bool) -> None:
        session = self._session
        self.title.set_words("• " * session.unsaved + session.study.title)
        self.panel.set_words(session.stage.scenario.title.partition(":")[0])
        self.panel.setVisible(len(session.study.panels) > 1)
        self.screens.show_chosen(SCREENS.index(session.screen))
        self.buttons["truth"].show_checked(session.stage.truth_shown)
        self.buttons["truth"].setVisible(session.screen == STAGE)
        self.buttons["present"].show_checked(presenting)
        self.buttons["settings"].show_checked(settings_open)

    def _offer_panels(self, menu: QMenu) -> None:
        for index, panel in enumerate(self._session.study.panels):
            menu.addAction(menu_text(panel.title), partial(self.panel_chosen.emit, index))
