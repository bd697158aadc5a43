"""What went wrong in a student's file, in words for the student."""

import traceback
from pathlib import Path

from .watchdog import Overdue

USE_MEMORY = "Many runs share this file, so add `memory` to choose’s arguments and keep it there."
_LONGEST_CAUSE = 400


class MistakeError(Exception):
    """Found by our checks, not raised by the student's code."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def describe(error: BaseException, path: Path, when: str, seconds: float) -> str:
    """`seconds` is how long the code was given."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
    line: int | None = lines[-1] if lines else None
    match error:
        case MistakeError():
            line, cause = error.line, str(error)
        case SyntaxError() if not lines:
            line, cause = error.lineno, f"{type(error).__name__}: {error.msg}"
        case Overdue():
            cause = f"it was still running after {seconds:g} s. Is there an endless loop?"
        case SystemExit():
            cause = "it called sys.exit(). A policy only returns an arm; the app ends the run."
        case _:
            cause = traceback.format_exception_only(error)[0].strip()
            if isinstance(error, IndexError):
                cause += ". In the code, arms count from 0."
    place = ", ".join(filter(None, (path.name, f"line {line}" if line else "", when)))
    return f"{place}: {cause[:_LONGEST_CAUSE]}"
