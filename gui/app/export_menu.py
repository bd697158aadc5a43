"""The Export menu, for whichever screen is in view."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from banditorium.engine.core.fields import Number
from banditorium.engine.errors import InputError
from banditorium.engine.io.atomic import require_writable
from banditorium.engine.study.view_state import PANES

from ..files.dialogs import Dialogs, name_for
from ..files.export.picture import PICTURES, image_of, save_picture_in_steps
from ..files.export.slide import bandit_slide, figure_slide, stage_slide
from ..files.export.tables import save_curves, save_rounds, save_sweep
from ..models.screen_key import ScreenKey
from ..session import Session
from ..widgets.banner import Banner
from ..widgets.controls import Entry
from ..widgets.progress_task import ProgressTask, Steps
from .screens import Screens
from .styling import Styling

_ROUNDS_IN_A_GIF = 10
_PDF, _CSV = "PDF (*.pdf)", "CSV (*.csv)"
_PAGE = "Web page (*.html)"


class Exports:
    def __init__(
        self,
        session: Session,
        screens: Screens,
        styling: Styling,
        banner: Banner,
        dialogs: Dialogs,
        progress_task: ProgressTask,
        is_draft_fit: Callable[[], bool],
    ) -> None:
        """`is_draft_fit` tells the user of any fault in the lesson that is being written."""
        self._is_draft_fit = is_draft_fit
        self._session, self._screens, self._styling = session, screens, styling
        self._banner, self._dialogs, self._progress_task = banner, dialogs, progress_task

    def fill(self, menu: QMenu) -> None:
        self._offer_lesson(menu)
        on_stage = self._session.screen is ScreenKey.STAGE
        for words, action in (
            ("Save a picture", self.save_picture),
            ("Copy a picture", self.copy_picture),
        ):
            if on_stage:
                page = menu.addMenu(f"{words} of")
                page.addAction("The whole Stage", partial(action, ""))
                for pane in PANES:
                    page.addAction(f"The {pane}", partial(action, pane))
            else:
                menu.addAction(words, partial(action, ""))
        if on_stage:
            menu.addAction("Rounds as an animated GIF…", self._ask_for_animation)
            menu.addAction("Rounds as CSV…", self._ask_for_rounds)
        elif self._session.screen is ScreenKey.EXPERIMENT:
            experiment = self._session.experiment
            tables = {"Curves": save_curves}
            if experiment.findings().study.sweeps:
                tables["Sweep"] = save_sweep
            for what, write in tables.items():
                save = partial(self._save, _CSV, partial(write, experiment), f"-{what.lower()}")
                menu.addAction(f"{what} as CSV…", save)

    def save_picture(self, pane: str) -> None:
        def write(path: Path) -> Steps:
            yield 0
            while self._awaits_proof():
                yield 0
            with self._slide(pane) as slide:
                yield 0.25
                return (yield from save_picture_in_steps(slide, path))

        self._save(PICTURES, write)

    def copy_picture(self, pane: str) -> None:
        if self._awaits_proof():
            self._banner.hint("The picture is still being worked out. Try again in a moment.")
            return
        with self._slide(pane) as slide:
            QApplication.clipboard().setImage(image_of(slide))
        self._banner.hint("The picture is on the clipboard.")

    def _offer_lesson(self, menu: QMenu) -> None:
        if self._session.progress.lesson:
            menu.addAction("The lesson as a web page…", partial(self._save_lesson, _PAGE))
            menu.addAction("The lesson as a PDF…", partial(self._save_lesson, _PDF))
            menu.addAction(
                "The lesson as a handout, answers last…", partial(self._save_lesson, _PDF, True)
            )
            menu.addSeparator()

    def _save_lesson(self, kinds: str, handout: bool = False) -> None:
        from ..files.export.lesson.formats import export_lesson

        progress = self._session.progress
        if (lesson := progress.lesson) and (not progress.is_draft or self._is_draft_fit()):
            name = name_for(lesson.title) + "-handout" * handout
            self._save(kinds, partial(export_lesson, lesson, handout=handout), name=name)

    def _awaits_proof(self) -> bool:
        experiment, in_view = self._session.experiment, self._session.screen is ScreenKey.EXPERIMENT
        return in_view and experiment.proving and not experiment.findings().proof

    def _slide(self, pane: str) -> AbstractContextManager[QWidget]:
        session, palette = self._session, self._styling.theme.palette
        if session.screen is ScreenKey.STAGE:
            return stage_slide(session.stage, palette, pane)
        if session.screen is ScreenKey.EXPERIMENT:
            return figure_slide(session.experiment.in_view(), palette)
        if session.screen is ScreenKey.BANDIT:
            editor = self._screens.editor
            return bandit_slide(session, editor.verdict.page, editor.preview.findings, palette)
        return nullcontext(self._screens.current)

    def _ask_for_animation(self) -> None:
        from ..files.export.animation import save_animation  # Pillow is slow to import

        stage = self._session.stage
        first = max(min(stage.playhead.round, stage.track.last - _ROUNDS_IN_A_GIF + 1), 1)
        write = partial(save_animation, stage.detached_copy(), self._styling.theme.palette)
        self._ask_for_range(first, first + _ROUNDS_IN_A_GIF - 1, "GIF (*.gif)", write)

    def _ask_for_rounds(self) -> None:
        stage = self._session.stage
        self._ask_for_range(
            1,
            stage.playhead.round or stage.track.last,
            _CSV,
            partial(save_rounds, stage.detached_copy()),
        )

    def _ask_for_range(
        self, first: int, last: int, kinds: str, write: Callable[[range, Path], Steps]
    ) -> None:
        banner, most = self._banner, self._session.stage.track.last
        entry, typed = Entry(banner, "Rounds to export", ems=11), [f"{first} to {min(last, most)}"]
        entry.show_value(typed[0])
        entry.textEdited.connect(typed.append)
        entry.entered.connect(entry.show_value)

        def go_on() -> None:
            try:
                self._save(kinds, partial(write, _rounds(typed[-1], most)), "-rounds")
            except InputError as error:
                banner.error(f"Rounds to export: {error}")

        banner.ask("Which rounds?", {"Export": go_on, "Cancel": lambda: None}, entry)

    def _save(
        self, kinds: str, write: Callable[[Path], Steps], ending: str = "", name: str = ""
    ) -> None:
        """A table's name has an `ending`, as an imported file's own name is the study's title."""

        def steps(path: Path) -> Steps:
            require_writable(path)
            return (yield from write(path))

        start = self._progress_task.start
        self._dialogs.ask_where(
            "Export", kinds, lambda path: start(f"Writing {path.name}", steps(path)), ending, name
        )


def _rounds(typed: str, most: int) -> range:
    field = Number("round", "", 1, most, whole=True)
    ends = [int(field.parse(end)) for end in re.split(r"to|\.\.|[-–]", typed.lower(), maxsplit=1)]
    return range(min(ends), max(ends) + 1)
