"""Checks what a student's `choose` returned: an arm, or an arm and a score for each arm."""

import math
import reprlib
from operator import index
from typing import Any


class MistakeError(Exception):
    """Found by our checks, not raised by the student's code."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def checked_arm(answer: Any, arms: int) -> int:
    try:
        arm = index(answer)
    except TypeError:
        raise MistakeError(f"choose returned {_not_an_arm(answer, arms)}") from None
    if 0 <= arm < arms:
        return arm
    known = f"the arms are 0 to {arms - 1}" if arms > 1 else "the only arm is 0"
    cause = f"choose returned {arm}, but {known}."
    if arm == arms > 1:
        cause += (
            " In the code they count from 0, as Python’s lists do: "
            f"the screen’s Arm 1 is 0, and its Arm {arms} is {arms - 1}."
        )
    raise MistakeError(cause)


def are_plain_scores(answer: Any, arms: int) -> bool:
    """A quick look that passes most sound scores. One NaN makes the sum NaN."""
    try:
        return type(answer) is list and len(answer) == arms and not math.isnan(math.fsum(answer))
    except (TypeError, ValueError, OverflowError):
        return False


def checked_scores(answer: Any, arms: int) -> list[float]:
    try:
        scores = [*map(float, answer)]
    except (TypeError, ValueError):
        scores = []
    if len(scores) != arms or isinstance(answer, dict | set):
        raise MistakeError(
            f"choose returned the scores {reprlib.repr(answer)}, "
            f"but they must be a list of {arms} number{'s' * (arms > 1)}, one for each arm."
        )
    if any(map(math.isnan, scores)):
        arm = [*map(math.isnan, scores)].index(True)
        raise MistakeError(f"scores[{arm}] is NaN. Look for 0/0, ∞ − ∞ or an arm with no pulls.")
    return scores


def _not_an_arm(answer: object, arms: int) -> str:
    if answer is None:
        return "nothing. Does every path through it end in `return`?"
    if isinstance(answer, float) and math.isnan(answer):
        return "NaN, not an arm. Look for 0/0, ∞ − ∞ or an arm with no pulls."
    return f"{reprlib.repr(answer)}, but an arm is an int from 0 to {arms - 1}."
