"""A data file's first rows, and the arms that it gives, as grids of text."""

from banditorium.engine.bandits import Bandit
from banditorium.engine.bandits.analysis import Analysis
from banditorium.engine.core.number_format import NumberFormat
from banditorium.engine.io.data import OWN_ARM, Reading

from .sheet import Sheet

_MOST_COLUMNS, _LONGEST_CELL = 500, 200


def role_name(role: str) -> str:
    return {OWN_ARM: "an arm", "arm": "arm’s name"}.get(role, role)


class DataSheet(Sheet):
    """The roles, the headers, and then the rows, which the first column numbers."""

    def __init__(self, reading: Reading) -> None:
        self.roles, self._rows = reading.roles, [reading.headers, *reading.rows]
        self.shape = 1 + len(self._rows), 1 + min(len(self.roles), _MOST_COLUMNS)

    def text(self, row: int, column: int) -> str:
        if not column:
            return str(row - 1) if row > 1 else ""
        if not row:
            return role_name(self.roles[column - 1])
        return " ".join(self._rows[row - 1][column - 1][:_LONGEST_CELL].split())

    def holds_words(self, column: int) -> bool:
        return True

    def arm(self, row: int, column: int) -> int | None:
        return None

    def is_ignored(self, column: int) -> bool:
        return not column or self.roles[column - 1] == "ignore"


class MeansSheet(Sheet):
    """A row for each arm. The last column is left empty, for a bar."""

    def __init__(self, bandit: Bandit, truth: Analysis) -> None:
        self._names, self.means = bandit.problem.names, truth.means
        fmt = NumberFormat.telling_apart(
            [(mean, truth.means[truth.best[0]]) for mean in truth.means[truth.gaps > 0]],
            NumberFormat.for_rewards(bandit.problem).decimals + 1,
        )
        self._columns = {"arm": self._names, "mean": [*map(fmt, truth.means)]}
        if samples := bandit.observed_values:
            self._columns["values"] = [f"{count:,}" for count in samples.observations]
        self.wide_column = len(self._columns)
        self.shape = 1 + len(self._names), 1 + self.wide_column

    def text(self, row: int, column: int) -> str:
        if column == self.wide_column:
            return ""
        title = list(self._columns)[column]
        return self._columns[title][row - 1] if row else title

    def holds_words(self, column: int) -> bool:
        return not column
