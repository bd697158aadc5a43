"""What can be opened over the screens or beside them, and the order in which Esc closes it."""

from collections.abc import Mapping

from PySide6.QtWidgets import QTableView, QWidget

from ..models.appearance import Appearance
from ..models.stage import Stage
from ..widgets.banner import Banner
from ..widgets.controls import Entry
from ..widgets.keys import Command
from .about import About
from .blank import Blank
from .full_screen import FullScreen
from .key_sheet import KeySheet


class Overlays:
    def __init__(
        self,
        window: QWidget,
        stage: Stage,
        appearance: Appearance,
        banner: Banner,
        full_screen: FullScreen,
    ) -> None:
        self._window, self._stage, self._appearance = window, stage, appearance
        self._banner, self._full_screen = banner, full_screen
        self.key_sheet, self.about, self.blank = KeySheet(window), About(window), Blank(window)

    def go_blank(self) -> None:
        self._stage.pause()
        self.blank.cover()

    def toggle_key_sheet(self, groups: Mapping[str, Mapping[str, Command]]) -> None:
        self.key_sheet.set_groups({title: list(group.values()) for title, group in groups.items()})
        self.key_sheet.toggle()

    def toggle_settings(self) -> None:
        self._appearance.show_settings(not self._appearance.settings_open)
        self._window.setFocus()

    def escape(self) -> None:
        focused = self._window.focusWidget()
        if isinstance(focused, Entry):
            focused.cancel()
        elif isinstance(focused, QTableView) and self._banner.isHidden():
            self._window.setFocus()
        elif self.key_sheet.isVisible() or self.about.isVisible():
            self.key_sheet.hide()
            self.about.hide()
        elif not self._banner.isHidden():
            self._banner.hide()
        elif self._appearance.settings_open:
            self.toggle_settings()
        elif self._stage.enlarged:
            self._stage.enlarge("")
        elif self._appearance.presenting:
            self._full_screen.toggle()
