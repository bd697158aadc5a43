"""Independent arms, or formulas."""

from banditorium.engine.bandits.bandit import Spec

from .. import edits
from .numbers import brief, read_typed, written
from .sheet import InputSheet


class ArmsSheet(InputSheet):
    """A row for each arm, with its mean or its formula. Other kinds only list their arms."""

    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        super().__init__(spec, fault)
        self.names = edits.arm_names(spec)
        self.grows = not spec.keys().isdisjoint(("means", "draw", "rewards"))
        self.shape = 1 + len(self.names), 1 + self.grows
        self.wide_column = 1 if "rewards" in spec else None

    def text(self, row: int, column: int) -> str:
        if not row:
            return ("arm", "formula" if "rewards" in self.spec else "mean")[column]
        if not column:
            return self.names[row - 1]
        if "rewards" in self.spec:
            return str(self.spec["rewards"][row - 1])
        return written(self.spec["means"][row - 1]) if "means" in self.spec else "drawn"

    def shown(self, row: int, column: int) -> str:
        is_mean = row and column and "means" in self.spec
        return brief(self.spec["means"][row - 1]) if is_mean else self.text(row, column)

    def is_editable(self, row: int, column: int) -> bool:
        return self.grows and row > 0 and not (column and "arms" in self.spec)

    def is_marked(self, row: int, column: int) -> bool:
        return column == 1 and self.fault[1:2] == (f"arm {row}",)

    def enter(self, draft: Spec, row: int, column: int, text: str) -> None:
        if not column:
            self.rename_arm(draft, row - 1, text)
        elif "rewards" in draft:
            draft["rewards"][row - 1] = text.removeprefix("=")
        else:
            draft["means"][row - 1] = read_typed(text)
