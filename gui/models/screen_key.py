"""The window's screens."""

from enum import StrEnum


class ScreenKey(StrEnum):
    """In the order of their tabs. The values are those of `ViewState.screen`."""

    STAGE = "stage"
    EXPERIMENT = "experiment"
    BANDIT = "bandit"
    LESSONS = "lessons"


SCREEN_TITLES = {
    ScreenKey.STAGE: "Stage",
    ScreenKey.EXPERIMENT: "Experiment",
    ScreenKey.BANDIT: "Bandit",
    ScreenKey.LESSONS: "Lessons",
}
