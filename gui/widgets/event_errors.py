"""Errors in event handlers go to `sys.excepthook`. Left to PySide, a nested one can crash it."""

import functools
import sys
from collections.abc import Callable
from typing import Any

_HANDLERS = ("Event", "drawBackground", "drawForeground")


class ReportsEventErrors:
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, method in list(vars(cls).items()):
            if name.endswith(_HANDLERS):
                setattr(cls, name, _reporting_errors(method))


def _reporting_errors(handler: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(handler)
    def handle(*arguments: Any) -> None:
        try:
            handler(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return handle
