"""A student's policy in the window: New, Load and Remove, and a reload when its file is saved."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu

from banditorium.engine.errors import InputError
from banditorium.engine.io.atomic import replacing
from banditorium.engine.library import RESOURCES
from banditorium.engine.policies.user.process import Budget, PolicyProcess
from banditorium.engine.policies.user.program import Program, load, reloaded
from banditorium.engine.study import user_policies

from ..session import Session
from ..signals import batch
from ..widgets.background_tasks import BackgroundTasks
from ..widgets.banner import Banner
from ..widgets.controls import menu_text
from ..widgets.subscription import Subscription
from .file_controller import FileController

_PYTHON = "Python files (*.py)"
# Editors that save by renaming, and network drives, both slip past a file watcher.
_MILLISECONDS_BETWEEN_LOOKS = 100


class UserPolicyController(QObject):
    def __init__(self, file_controller: FileController, session: Session, banner: Banner) -> None:
        super().__init__(file_controller)
        self._file_controller, self._session, self._banner = file_controller, session, banner
        self._tasks = BackgroundTasks(self)  # its own thread: a stuck file must not hold up Save
        self._tasks.failed.connect(banner.error)
        self._idle: PolicyProcess | None = None
        """It starts while a file is being chosen. Only the tasks' thread touches it."""
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._reload_if_saved)
        Subscription(self, self._poll_while_loaded, session.document.changed)

    def fill(self, menu: QMenu) -> None:
        menu.addAction("New policy…", self._ask_for_new)
        menu.addAction("Load a policy…", self._ask_to_load)
        for path, program in self._loaded.items():
            menu.addAction(menu_text(f"Remove {program.name}"), partial(self._remove, path))

    def close(self) -> None:
        self._tasks.close()

    @property
    def _loaded(self) -> dict[Path, Program]:
        return user_policies.programs(self._session.study)

    def _poll_while_loaded(self) -> None:
        if not self._loaded:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _ask_for_new(self) -> None:
        def write(path: Path) -> Program:
            with replacing(path) as draft:
                draft.write_bytes((RESOURCES / "starter_policy.py").read_bytes())
            return self._load(path)

        self._tasks.run(self._start_idle, lambda _: None)
        self._file_controller.dialogs.ask_where(
            "New policy", _PYTHON, partial(self._start, write), name="my_policy"
        )

    def _ask_to_load(self) -> None:
        title = "Load a policy. This runs the code in it"
        self._tasks.run(self._start_idle, lambda _: None)
        self._file_controller.dialogs.ask_for_file(title, _PYTHON, partial(self._start, self._load))

    def _start_idle(self) -> None:
        self._idle = self._idle or PolicyProcess(Budget())

    def _load(self, path: Path) -> Program:
        idle, self._idle = self._idle, None
        return load(path, idle=idle)

    def _start(self, make: Callable[[Path], Program], path: Path) -> None:
        @batch()
        def take(program: Program) -> None:
            self._take(program, f"Edit {path} in any editor. Each time you save it, it runs again.")
            self._session.view_policy(program.path)

        self._banner.hint(f"Loading {path.name}…")
        self._tasks.run(partial(make, path), take)

    def _reload_if_saved(self) -> None:
        if self._tasks.busy:
            return
        for program in self._loaded.values():
            with suppress(InputError):  # it may be gone for a moment, in mid-save
                if program.is_out_of_date():
                    self._tasks.run(partial(reloaded, program), self._retake)

    def _retake(self, program: Program) -> None:
        # It may have been removed, or a scenario opened, meanwhile.
        if old := self._loaded.get(program.path):
            program = replace(program, label=old.label, is_anonymous=old.is_anonymous)
            self._take(program, f"Reloaded {program.name}.")

    @batch()
    def _take(self, program: Program, news: str) -> None:
        before = self._session.study
        self._session.set_policies(user_policies.joined(before, program))
        news = f"{news} {self._session.study.sweeps_lost_since(before)}".strip()
        if program.failure:
            self._banner.error(str(program.error()))
        else:
            self._banner.hint(news)

    @batch()
    def _remove(self, path: Path) -> None:
        self._session.set_policies(user_policies.without(self._session.study, path))
        self._banner.hide()
