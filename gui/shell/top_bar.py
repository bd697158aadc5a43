"""The bar across the top: what is open, the screens, and the window's own buttons."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QGuiApplication, QScreen
from PySide6.QtWidgets import QMenu, QWidget

from engine import library

from ..files.desk import Desk
from ..kit.controls import Button, MenuButton, Tabs, menu_text
from ..kit.keys import Command
from ..kit.layout import ACROSS, DOWN, Bar, Stack, arrange
from ..session import SCREENS, STAGE, Session

_SUBMENUS = {"models": "More bandits", "figures": "Figures"}


class TopBar(QWidget):
    panel_chosen = Signal(int)
    wants_exports = Signal(QMenu)
    wants_policies = Signal(QMenu)
    display_chosen = Signal(QScreen)

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        desk: Desk,
        commands: Mapping[str, Command],
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__(parent)
        self._session, self._desk, self._actions = session, desk, actions
        self.title = MenuButton(self, "", self._fill_menu)
        self.title.flat = True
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

    def _fill_menu(self, menu: QMenu) -> None:
        for shelf in library.SHELVES:
            page = menu.addMenu(_SUBMENUS[shelf]) if shelf in _SUBMENUS else menu
            for name, title in library.built_in(shelf).items():
                page.addAction(menu_text(title), partial(self._desk.open, name))
        menu.addSeparator()
        menu.addAction(self._actions["open"])
        recent = menu.addMenu("Recent files")
        for path in self._desk.recent():
            recent.addAction(
                menu_text(f"{path.name}, in {path.parent.name}"), partial(self._desk.open, path)
            )
        recent.setEnabled(not recent.isEmpty())
        self._add_actions(menu, "save", "save as", "moment", "import")
        exports = menu.addMenu("Export")
        exports.aboutToShow.connect(partial(self._fill_exports, exports))
        menu.addSeparator()
        self.wants_policies.emit(menu)
        menu.addSeparator()
        displays = menu.addMenu("Present on")
        for number, display in enumerate(QGuiApplication.screens(), start=1):
            words = (
                f"{display.name() or number}, {display.size().width()} × {display.size().height()}"
            )
            displays.addAction(menu_text(words), partial(self.display_chosen.emit, display))
        self._add_actions(menu, "theme", "motion", "keys")
        menu.addSeparator()
        self._add_actions(menu, "quit")

    def _fill_exports(self, menu: QMenu) -> None:
        if menu.isEmpty():
            self.wants_exports.emit(menu)

    def _add_actions(self, menu: QMenu, *names: str) -> None:
        menu.addActions([self._actions[name] for name in names])

    def _offer_panels(self, menu: QMenu) -> None:
        for index, panel in enumerate(self._session.study.panels):
            menu.addAction(menu_text(panel.title), partial(self.panel_chosen.emit, index))
