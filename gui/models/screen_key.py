"""The window's screens."""

from enum import StrEnum


class ScreenKey(StrEnum):
    """In the order of their tabs. The values are those of `ViewState.screen`."""

    STAGE = "stage"
    EXPERIMENT = "experiment"
    BANDIT = "bandit"
    LESSONS = "lessons"
    RANKING = "ranking"
    """It is there only once a folder has been marked."""


SCREEN_TITLES = {
    ScreenKey.STAGE: "Stage",
    ScreenKey.EXPERIMENT: "Experiment",
    ScreenKey.BANDIT: "Bandit",
    ScreenKey.LESSONS: "Lessons",
    ScreenKey.RANKING: "Ranking",
}
TABS = tuple(key for key in ScreenKey if key is not ScreenKey.RANKING)
RANKING_KEY = f"Ctrl+{len(TABS) + 1}"
NOT_OF_THE_STUDY = (ScreenKey.LESSONS, ScreenKey.RANKING)
"""The screens that show something else than the open study."""
