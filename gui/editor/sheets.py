"""A bandit's keys as grids of text, and back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.bandits.bandit import Spec
from engine.errors import InputError, located
from engine.fields import one_of
from engine.formulas.components import DISTRIBUTIONS
from engine.formulas.syntax import NAME
from engine.reading.section import one_line
from engine.reading.toml import parse_toml
from engine.writing.document import plain_data
from engine.writing.values import literal

from . import edits
from .typed_numbers import read_typed, written

Cells = Sequence[Sequence[str]]


class Sheet(ABC):
    """Row 0 is the header."""

    shape: tuple[int, int]
    grows = False
    wide_column: int | None = None
    """It holds text, and takes the room that the others leave."""

    @abstractmethod
    def text(self, row: int, column: int) -> str: ...

    def arm(self, row: int, column: int) -> int | None:
        """Whose colour the cell has."""
        return row - 1 if row and not column else None

    def is_editable(self, row: int, column: int) -> bool:
        return False

    def is_marked(self, row: int, column: int) -> bool:
        return False


class InputSheet(Sheet):
    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        """`fault` is the place of the bandit's error, whose cells are marked."""
        self.spec, self.fault = spec, fault

    def is_editable(self, row: int, column: int) -> bool:
        return row > 0

    def with_cells(self, top: int, left: int, cells: Cells) -> Spec:
        """The keys after typing or pasting there. The sheet grows if it can."""
        grown = type(self)(self.grown(top + len(cells), left + max(map(len, cells))))
        draft = {key: _editable_copy(value) for key, value in grown.spec.items()}
        for row, texts in enumerate(cells, start=top):
            for column, text in enumerate(texts, start=left):
                inside = row < grown.shape[0] and column < grown.shape[1]
                if text.strip() and not inside:
                    raise InputError("The cells do not fit there.")
                if inside and grown.is_editable(row, column) and text != grown.text(row, column):
                    with located(f"{grown.text(0, column)}, in the row of {grown.text(row, 0)}"):
                        grown.enter(draft, row, column, text.strip())
        return draft

    def grown(self, rows: int, columns: int) -> Spec:
        return edits.with_arms(self.spec, list(range(max(rows, self.shape[0]) - 1)))

    @abstractmethod
    def enter(self, draft: Spec, row: int, column: int, text: str) -> None: ...

    def rename_arm(self, draft: Spec, arm: int, text: str) -> None:
        draft.setdefault("names", list(edits.arm_names(draft)))[arm] = (
            one_line(text) or f"Arm {arm + 1}"
        )


class StatesSheet(InputSheet):
    """As in a CSV: a row for each state and a column for each arm. A range reads "2 to 4"."""

    grows = True

    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        super().__init__(spec, fault)
        self._names, (self._lower, self._upper) = edits.arm_names(spec), edits.bounds(spec)
        self.shape = 1 + len(spec["probabilities"]), 2 + len(self._names)

    def text(self, row: int, column: int) -> str:
        if not row:
            return ("state", "probability", *self._names)[column]
        if column < 2:
            return (
                written(self.spec["probabilities"][row - 1])
                if column
                else edits.state_name(self.spec, row - 1)
            )
        low, high = (written(ends[column - 2, row - 1]) for ends in (self._lower, self._upper))
        return low if "rewards" in self.spec else f"{low} to {high}"

    def arm(self, row: int, column: int) -> int | None:
        return column - 2 if not row and column >= 2 else None

    def is_editable(self, row: int, column: int) -> bool:
        return row > 0 or column >= 2

    def is_marked(self, row: int, column: int) -> bool:
        if self.fault[:1] == ("probabilities",):
            return column == 1 and self.fault[1:] in ((), (f"state {row}",))
        return self.fault[1:] == (f"arm {column - 1}", f"state {row}")

    def grown(self, rows: int, columns: int) -> Spec:
        spec = edits.with_arms(self.spec, list(range(max(columns, self.shape[1]) - 2)))
        return edits.with_states(spec, list(range(rows - 1))) if rows > self.shape[0] else spec

    def enter(self, draft: Spec, row: int, column: int, text: str) -> None:
        arm, state = column - 2, row - 1
        if not row:
            self.rename_arm(draft, arm, text)
        elif not column:
            if "states" not in draft:
                draft["states"] = [edits.state_name(draft, s) for s in range(self.shape[0] - 1)]
            draft["states"][state] = one_line(text) or edits.state_name({}, state)
        elif column == 1:
            draft["probabilities"][state] = read_typed(text)
        elif "rewards" in draft:
            draft["rewards"][arm, state] = read_typed(text)
        else:
            ends = [
                *map(
                    read_typed,
                    re.split(r"(?i)to|\.\.+|…|(?<=\d)\s?[-–]\s?(?=\d)", text, maxsplit=1),
                )
            ]
            draft["lower"][arm, state], draft["upper"][arm, state] = ends[0], ends[-1]


class ArmsSheet(InputSheet):
    """A row for each arm, with its mean or its formula."""

    grows = True

    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        super().__init__(spec, fault)
        self._names = edits.arm_names(spec)
        self.shape = 1 + len(self._names), 2
        self.wide_column = 1 if "rewards" in spec else None

    def text(self, row: int, column: int) -> str:
        if not row:
            return ("arm", "formula" if "rewards" in self.spec else "mean")[column]
        if not column:
            return self._names[row - 1]
        if "rewards" in self.spec:
            return str(self.spec["rewards"][row - 1])
        return written(self.spec["means"][row - 1]) if "means" in self.spec else "drawn"

    def is_editable(self, row: int, column: int) -> bool:
        return row > 0 and not (column and "arms" in self.spec)

    def is_marked(self, row: int, column: int) -> bool:
        return column == 1 and self.fault[1:2] == (f"arm {row}",)

    def enter(self, draft: Spec, row: int, column: int, text: str) -> None:
        if not column:
            self.rename_arm(draft, row - 1, text)
        elif "rewards" in draft:
            draft["rewards"][row - 1] = text.removeprefix("=")
        else:
            draft["means"][row - 1] = read_typed(text)


class LatentSheet(InputSheet):
    """A row for each component of X. Its parameters are written as in a scenario file."""

    wide_column = 2

    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        super().__init__(spec, fault)
        self._names = list(spec["latent"])
        self.shape = 1 + len(self._names), 3

    def text(self, row: int, column: int) -> str:
        if not row:
            return ("X", "distribution", "parameters")[column]
        keys = dict(self.spec["latent"][self._names[row - 1]])
        distribution = keys.pop("distribution")
        last = sorted(
            plain_data(keys).items(),
            key=lambda item: (item[0] == "unit", item[0] in ("low", "high")),
        )
        parameters = ", ".join(f"{key} = {literal(value)}" for key, value in last)
        return (self._names[row - 1], distribution, parameters)[column]

    def arm(self, row: int, column: int) -> int | None:
        return None

    def is_marked(self, row: int, column: int) -> bool:
        return row > 0 and self.fault[:2] in (("latent",), ("latent", self._names[row - 1]))

    def grown(self, rows: int, columns: int) -> Spec:
        return self.spec

    def enter(self, draft: Spec, row: int, column: int, text: str) -> None:
        latent = draft["latent"]
        name = list(latent)[row - 1]
        if column == 1:
            latent[name] = edits.starter(one_of(text, DISTRIBUTIONS, "distribution"))
        elif column == 2:
            keys: Any = parse_toml(f"_ = {{ {text} }}")["_"]
            latent[name] = keys | {"distribution": latent[name]["distribution"]}
        elif not NAME.fullmatch(new := text.lower()) or new in latent.keys() - {name}:
            raise InputError("a component needs a name of its own, of one word")
        else:
            draft["latent"] = {new if key == name else key: keys for key, keys in latent.items()}
            draft["rewards"] = [
                NAME.sub(lambda word: new if word[0].lower() == name else word[0], formula)
                for formula in draft["rewards"]
            ]


def _editable_copy(value: Any) -> Any:
    if isinstance(value, np.ndarray | dict):
        return value.copy()
    return list(value) if isinstance(value, list | tuple) else value
