"""A TOML table whose keys match in any letter case, and whose errors name the key."""

from collections.abc import Collection

import numpy as np

from ..arrays import Floats
from ..errors import InputError, located
from ..fields import Number, describe, one_of

LONGEST_TEXT = 200
_JOINERS = "\u200c\u200d"  # unseen, but part of emoji and of Persian words


class Section:
    def __init__(self, table: object) -> None:
        if not isinstance(table, dict):
            raise InputError(f"must be a table of keys, not {describe(table)}")
        self.values: dict[str, object] = {}
        for typed, value in table.items():
            key = typed.strip().lower()
            if key in self.values:
                raise InputError(f"{describe(typed)} is given twice")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __getitem__(self, key: str) -> object:
        if key not in self.values:
            raise InputError(f'"{key}" is missing')
        return self.values[key]

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            one_of(key, keys, "key")

    def refuse_beside(self, key: str, *others: str) -> None:
        for other in others:
            if key in self and other in self:
                raise InputError(f'give "{key}" or "{other}", not both')

    def number(self, field: Number) -> float:
        value = self[field.key]
        with located(field.key):
            return field.check(value)

    def choice(self, key: str, known: Collection[str], default: str | None = None) -> str:
        value = self[key] if default is None else self.values.get(key, default)
        return one_of(value, known, key)

    def text(self, key: str, default: str = "") -> str:
        with located(key):
            return one_line(self.values.get(key, "")) or default

    def flag(self, key: str) -> bool:
        value = self[key]
        if not isinstance(value, bool):
            raise InputError(f"{key}: must be true or false, not {describe(value)}")
        return value

    def items(self, key: str) -> list[object]:
        value = self[key]
        with located(key):
            return filled_list(value)


def filled_list(value: object) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"must be a list in [ ], not {describe(value)}")
    if not value:
        raise InputError("is empty")
    return value


def numbers(items: list[object], field: Number, item_name: str) -> Floats:
    checked: list[float] = []
    try:
        for item in items:
            checked.append(field.check(item))  # noqa: PERF401  (its length names the bad item)
    except InputError as error:
        raise InputError(f"{item_name} {len(checked) + 1}: {error}") from None
    return np.array(checked)


def one_line(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"must be text in quotes, not {describe(value)}")
    if len(value) > LONGEST_TEXT:
        raise InputError(f"is past the limit of {LONGEST_TEXT} characters")
    return " ".join("".join(c if c.isprintable() or c in _JOINERS else " " for c in value).split())
