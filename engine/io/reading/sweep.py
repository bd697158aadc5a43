"""A `[sweep]` table, and a sweep's values as they are typed in the window."""

import re

from ...core.fields import Number
from ...core.section import Section, numbers
from ...errors import InputError, located
from ...sweep import Sweep

_VALUE = Number("values")


def read_sweep(section: Section) -> Sweep:
    section.allow_only(("over", "values", "policy"))
    if not (over := section.text("over").lower()):
        raise InputError('"over" is missing')
    items = section.items("values")
    with located("values"):
        values = tuple(numbers(items, _VALUE, "value").tolist())
    return Sweep(over, values, section.text("policy"))


def parse_values(typed: str) -> tuple[float, ...]:
    with located("values"):
        return tuple(map(_VALUE.parse, re.findall(r"[^\s,;]+", typed)))
