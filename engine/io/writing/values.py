"""Keys and values in TOML."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from .source import Statement, comments, comments_by_item

_INDENT = "    "
_ROWS = ("rewards", "lower", "upper")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def key_text(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else literal(key)


def literal(value: Any) -> str:
    match value:
        case str():
            escaped = (
                _ESCAPES.get(c) or (c if c.isprintable() else f"\\U{ord(c):08X}") for c in value
            )
            return f'"{"".join(escaped)}"'
        case dict():
            pairs = (f"{key_text(key)} = {literal(item)}" for key, item in value.items())
            return f"{{ {', '.join(pairs)} }}"
        case [str() | list() | dict(), *_]:
            return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value)


def statement_text(start: str, key: str, value: Any, old: Statement) -> str:
    """As it was typed if the value is the same, and otherwise with its comments still in place."""
    if old.value == value:
        return old.above + start + old.code + old.end
    inner = comments(old.code)
    if isinstance(value, list) and (inner or "\n" in old.code or (key in _ROWS and not old.code)):
        return f"{old.above}{start} [\n{_item_lines(value, old)}]{old.end}"
    return "".join((old.above, *(f"{c}\n" for c in inner), f"{start} {literal(value)}{old.end}"))


def matched(
    old: Sequence[Any], new: Sequence[Any], *features: Callable[[Any], Hashable]
) -> dict[int, int]:
    """Which old item each new one was: the first that is left with the same feature."""
    was: dict[int, int] = {}
    for feature in features:
        left, taken = defaultdict[Hashable, deque[int]](deque), set(was.values())
        for index, item in enumerate(old):
            if index not in taken:
                left[feature(item)].append(index)
        for index, item in enumerate(new):
            if index not in was and (alike := left[feature(item)]):
                was[index] = alike.popleft()
    return was


def content(item: Any) -> Hashable:
    """The same for equal values, such as 4 and 4.0, whatever the order of their keys."""
    if isinstance(item, dict):
        return frozenset((key, content(value)) for key, value in item.items())
    return tuple(map(content, item)) if isinstance(item, list) else item


def _item_lines(items: list[Any], old: Statement) -> str:
    above, beside = defaultdict[int, str](str), defaultdict[int, str](str)
    for index, follows, comment in comments_by_item(old.code):
        if follows and index not in beside:
            beside[index] = f" {comment}"
        else:
            above[index] += f"{_INDENT}{comment}\n"
    was = {index: index for index in range(len(items))}
    if isinstance(old.value, list) and len(old.value) != len(items):
        was = matched(old.value, items, content, lambda item: None)
    lines = []
    for index, item in enumerate(items):
        own = was.get(index, -1)
        lines.append(f"{above.pop(own, '')}{_INDENT}{literal(item)},{beside[own]}\n")
    return "".join(lines) + "".join(above.values())
