"""The card that holds the reward table or picture, the matrix or the ledger."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from banditorium.engine.bandits import Samples, Table

from ....models.frame import Frame
from ....widgets.canvas import Card
from ....widgets.controls import Tabs
from ....widgets.layout import ACROSS, DOWN, Stack, arrange
from .matrix import Matrix
from .pane import Pane
from .picture import Picture
from .pull_stats import PullStats
from .reward_table import RewardTable

_LEAST_EMS = 10


class Inspector(Card):
    page_chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.pages: dict[str, Pane] = {
            "Table": RewardTable(self),
            "Picture": Picture(self),
            "Matrix": Matrix(self),
            "Pulls": PullStats(self),
        }
        self.tabs = Tabs(self)
        self.tabs.chosen.connect(self._choose)
        self._stack = QStackedWidget(self)
        for page in self.pages.values():
            self._stack.addWidget(page)
        self._footer = Stack(self, ACROSS, None, self.tabs)
        arrange(self, DOWN, (self._stack, 1), self._footer)
        self._offered: list[str] = []

    def least_height(self) -> int:
        return self.look.px(_LEAST_EMS)

    def show_frame(self, frame: Frame) -> None:
        correlated = frame.scenario.bandit.correlated
        withheld = frame.racer.index is None and not frame.shows_pseudo_rewards
        explained = correlated and (not withheld or frame.truth is not None)
        values_shown = isinstance(frame.scenario.bandit, Samples) and frame.truth is not None
        offers = {
            "Table": explained and isinstance(frame.scenario.bandit, Table),
            "Picture": values_shown or (explained and not isinstance(frame.scenario.bandit, Table)),
            "Matrix": correlated and frame.shows_pseudo_rewards,
            "Pulls": True,
        }
        self._offered = [name for name, offered in offers.items() if offered]
        wanted = frame.page.capitalize()
        name = wanted if wanted in self._offered else self._offered[0]
        self.tabs.set_names(self._offered)
        self.tabs.show_chosen(self._offered.index(name))
        self._footer.setVisible(len(self._offered) > 1)
        self._stack.setCurrentWidget(self.pages[name])
        self.pages[name].show_frame(frame)

    def next_page(self) -> None:
        shown = list(self.pages)[self._stack.currentIndex()]
        self._choose((self._offered.index(shown) + 1) % len(self._offered))

    def _choose(self, index: int) -> None:
        self.page_chosen.emit(self._offered[index].lower().replace("picture", "table"))
