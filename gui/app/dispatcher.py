"""Running a change to the session, and telling the user what came of it."""

from collections.abc import Callable

from banditorium.engine.errors import InputError

from ..models.screen_key import ScreenKey
from ..session import Session
from ..signals import batch
from ..widgets.banner import Banner
from ..widgets.subscription import Subscription

Change = Callable[..., str | None]
"""It may refuse with InputError, or return news for the user."""


class Dispatcher:
    """It only writes to the banner. The screens learn of a change from the models' signals."""

    def __init__(self, session: Session, banner: Banner) -> None:
        self._session, self._banner = session, banner
        self._awaits_build = False
        Subscription(banner, self._warn_once_built, session.editor.changed)

    @batch()
    def run(self, change: Change, *arguments: object) -> None:
        try:
            self._banner.hide()
            if news := change(*arguments):
                self._banner.tell(news)
            self._warn_of_draft()
        except InputError as error:
            self._banner.error(str(error))

    def slot(self, change: Change) -> Callable[..., None]:
        return lambda *arguments: self.run(change, *arguments)

    def _warn_of_draft(self) -> None:
        editor, elsewhere = self._session.editor, self._session.screen is not ScreenKey.BANDIT
        self._awaits_build = elsewhere and editor.busy
        if self._awaits_build:
            self._banner.hint("The edited bandit is being built. Until then, this is the last one.")
        elif elsewhere and editor.error:
            self._banner.error(
                "The edited bandit has an error, so this is the last one that had none."
            )

    def _warn_once_built(self) -> None:
        if self._awaits_build and not self._session.editor.busy:
            self._warn_of_draft()
