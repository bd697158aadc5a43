"""From the appearance and the window's size to the theme of every widget."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ..models.appearance import Appearance
from ..models.stage import Stage
from ..signals import batch, defer
from ..widgets.banner import Banner
from ..widgets.canvas import Styled, Tips, apply_theme, themed_widgets, update_as_one
from ..widgets.overlay import Overlay
from ..widgets.subscription import Subscription
from ..widgets.theme import DARK, LIGHT, SIDEBAR_EMS, Theme
from .screens import Screens

_LEAST_HEIGHT_EMS, _LEAST_LESSON_HEIGHT_EMS = 33, 38


class Styling(QObject):
    def __init__(
        self,
        window: QWidget,
        appearance: Appearance,
        stage: Stage,
        screens: Screens,
        banners: tuple[Banner, ...],
    ) -> None:
        super().__init__(window)
        self._window, self._appearance, self._stage = window, appearance, stage
        self._screens, self._banners = screens, banners
        Tips(window)
        self._pages: list[QWidget] = []
        self._applied: Theme | None = None
        self._stage_look = Theme()
        self._out_of_view: list[Styled] = []
        """Most of the widgets. They get a new theme just after it is painted."""
        self._after_paint = QTimer(self, singleShot=True, interval=1)
        self._after_paint.timeout.connect(self._apply_out_of_view)
        self._subscription = Subscription(self, self._restyle, appearance.changed, stage.changed)

    @property
    def theme(self) -> Theme:
        usual = self._usual_look
        em = usual.px(self._appearance.text_scale)
        if not self._appearance.presenting:  # the bars need their share of a low window
            em = min(em, self._window.height() // _LEAST_HEIGHT_EMS)
        return Theme(usual.palette, em)

    def add_page(self, page: QWidget) -> None:
        """From now on, it is as large as the window."""
        self._pages.append(page)
        if self._applied:
            apply_theme(page, self._applied)

    def follow_size(self) -> None:
        self._subscription.schedule()

    @property
    def _usual_look(self) -> Theme:
        window, appearance = self._window, self._appearance
        palette = DARK if appearance.dark else LIGHT
        return Theme.for_window(window.width(), window.height(), palette, appearance.presenting)

    def _restyle(self) -> None:
        window, theme = self._window, self.theme
        if not (self._applied or window.isVisible()):
            return  # its size is not yet known, and styling twice would delay the first frame
        if theme != self._applied:
            self._apply(theme)
        if (stage_look := self._for_the_stage(theme)) != self._stage_look:
            self._stage_look = stage_look
            apply_theme(self._screens.stage, stage_look)
        for page in self._pages:
            page.setGeometry(window.rect())
        for banner in self._banners:
            defer(banner.place)

    def _for_the_stage(self, theme: Theme) -> Theme:
        window, appearance, stage = self._window, self._appearance, self._stage
        if stage.in_lesson and not (appearance.presenting or stage.enlarged):
            # The lesson's words take height, and the panes that they speak of must all fit.
            return Theme(theme.palette, min(theme.em, window.height() // _LEAST_LESSON_HEIGHT_EMS))
        has_sidebar = appearance.settings_open or appearance.writing
        room = window.width() - theme.px(SIDEBAR_EMS) * has_sidebar
        return theme.enlarged(bool(stage.enlarged), room)

    def _apply(self, theme: Theme) -> None:
        if not self._applied or theme.palette != self._applied.palette:
            # For what the system draws: the title bar and the file dialog.
            scheme = Qt.ColorScheme.Dark if self._appearance.dark else Qt.ColorScheme.Light
            QGuiApplication.styleHints().setColorScheme(scheme)
            update_as_one(self._window)
        is_first, self._applied, self._stage_look = not self._applied, theme, theme
        screens, self._out_of_view = {self._screens.stage, self._screens.current}, []
        on_screens = {widget for screen in screens for widget in themed_widgets(screen)}
        for widget in themed_widgets(self._window):
            if is_first or widget in on_screens or widget.isVisible():
                widget.set_theme(theme)
            else:
                self._out_of_view.append(widget)
        self._after_paint.start()
        self._size_overlays()

    def _apply_out_of_view(self) -> None:
        assert self._applied
        widgets, self._out_of_view = self._out_of_view, []
        with batch():
            for widget in filter(isValid, widgets):
                widget.set_theme(self._applied)
        self._size_overlays()

    def _size_overlays(self) -> None:
        for page in self._pages:
            if isinstance(page, Overlay):
                page.set_theme(self._usual_look)  # its text already fills the window
