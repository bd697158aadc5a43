"""The rules that give each column of a data file its role.

The user's roles come first. Counters, identifiers and dates are set aside. A column that names the
arms then makes the file a log or a summary, and anything else is a table with a column per arm.
Where several readings make sense, a DataError offers each with its options.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import permutations

import numpy as np

from . import words
from .column import Column
from .layout import Layout
from .options import (
    ARM,
    IGNORE,
    LOG,
    LOSSES,
    MEAN,
    OWN_ARM,
    PROBABILITY,
    REWARD,
    ROLES_OF_FORM,
    STATE,
    TABLE,
    TRIALS,
    WINS,
    DataError,
    DataOptions,
)
from .wording import Roles, as_options, choice, form_of, listed

_SURELY_NO_ARM = 12
"""From this many rows on, whole numbers that only rise are an identifier."""
_MANY_TRIALS, _TRIALS_PER_WIN = 20, 4
_UNLIKE_SCALES = 10
_MISSING_CODES = (99, 999, 9999, -99, -999, -9999)
_MOST_CHOICES, _MOST_MEASURES = 8, 12


class RoleFinder:
    """After `find`, even if it fails, `roles` holds the best guess."""

    def __init__(self, layout: Layout, given: Roles, is_table: bool) -> None:
        self.roles = dict(given)
        self._given, self._layout, self._columns = given, layout, layout.columns
        self._is_sure = is_table or not {OWN_ARM, STATE, PROBABILITY}.isdisjoint(given.values())
        self._series = _named_in_series(layout.columns)
        self._aside = {c for c in self._columns if c not in given and self._is_identifier(c)}

    def find(self) -> None:
        given = set(self._given.values()) - {IGNORE}
        if given - ROLES_OF_FORM[TABLE] or (not given and self._has_rows_of_arms()):
            self._find_log_or_summary()
        else:
            self._find_table()

    def role_of(self, column: Column) -> str:
        return self.roles.get(column, IGNORE)

    @property
    def _free(self) -> list[Column]:
        return [c for c in self._columns if c not in self.roles and c not in self._aside]

    @property
    def _numeric(self) -> list[Column]:
        return [column for column in self._free if column.is_numeric]

    @property
    def _words(self) -> list[Column]:
        return [c for c in self._free if c.is_words and not (c.is_constant or c in self._series)]

    def _having(self, role: str) -> Column | None:
        return next((column for column, its in self.roles.items() if its == role), None)

    # Counters, identifiers and dates

    def _is_identifier(self, column: Column) -> bool:
        if column.is_date:
            return True
        if column.is_called(words.ARMS) or column is self._layout.probability:
            return False
        if column.mentions(words.IDENTIFIERS) and not (column.measure and column.is_binary):
            return column.is_whole or not column.is_numeric or column.is_sorted
        if not column.header and self._layout.has_header:
            return column.index == 0 and column.is_count  # the index of pandas or R
        # A table that names its states or gives probabilities means what it says.
        if column in self._series or any(label.index < column.index for label in self._labels):
            return False
        if column.is_called(words.PEOPLE):
            return column.is_words or (column.is_whole and not column.is_binary)
        if column.is_called(words.TIMES) and (column.is_words or column.is_sorted):
            return True
        return self._looks_like_an_identifier(column)

    def _looks_like_an_identifier(self, column: Column) -> bool:
        rows = column.body.height
        if not column.is_count or column.repeats or rows < 3:
            return False
        others = [c for c in self._columns if c is not column and c.is_numeric]
        if all(other.is_sorted for other in others):
            return False
        if column.counts_up and all(c.is_binary or c.is_chances for c in others):
            return True
        if rows < _SURELY_NO_ARM or (column.measure and not column.counts_up):
            return False
        low, high = column.known.min(), column.known.max()
        is_serial = low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}")
        dwarfs = all(np.abs(c.known).max(initial=0) * 100 < low or c.is_sorted for c in others)
        return column.is_sorted or high - low < rows or (is_serial and dwarfs)

    @property
    def _labels(self) -> list[Column]:
        """The columns that are declared to hold a table's states or probabilities."""
        return [
            column
            for column in self._columns
            if self._given.get(column) in (STATE, PROBABILITY)
            or column is self._layout.probability
            or column.header.lower() in words.STATE_LABELS
        ]

    # Which form

    def _has_rows_of_arms(self) -> bool:
        numeric, layout = self._numeric, self._layout
        measures = {c.measure for c in numeric if c is not layout.probability} - {""}
        is_series = len(numeric) > 1 and self._series.issuperset(numeric)
        named = self._named_arm_columns()
        if self._labels:
            is_alone = [c for c in numeric if c not in named] == self._labels
            return is_alone or any(c.repeats and (WINS in measures or c.is_words) for c in named)
        if {TRIALS, WINS} <= measures or any(c.is_words and c.repeats for c in named):
            return True
        if self._is_sure:
            return bool(named) and bool(measures or len(numeric) < 2 or not named[0].is_words)
        if is_series or not numeric:
            return False
        labels = self._words
        if named or any(column.repeats for column in labels):
            return True
        if len(numeric) == 1:
            is_list = len(self._columns) == 1 or numeric[0].measure == MEAN
            return bool(labels) or (is_list and numeric[0].is_chances and not _is_one_arm(numeric))
        if WINS not in measures and self._share_columns():
            return False
        if sum(column.measure == WINS for column in numeric) == 1 or TRIALS in measures:
            return True
        is_pair = len(numeric) == 2 and any(map(_has_many_trials, _pairs_of_counts(numeric)))
        return bool(labels) and is_pair

    def _named_arm_columns(self) -> list[Column]:
        """A column of numbers needs more than its header: "Action" may be a genre of film."""
        numeric = self._numeric

        def is_borne_out(column: Column) -> bool:
            others = [other for other in numeric if other is not column]
            if column.is_words or not others:
                return column.is_words
            is_plain = column.tokens == (ARM,) or column.mentions(words.IDENTIFIERS)
            is_code = _is_code(column) and len(others) == 1 and not _is_code(others[0])
            is_label = column.is_whole and (column.is_categories or column.counts_up)
            is_measured = is_label and any(other.measure for other in others)
            return is_plain or is_code or is_measured

        called = [c for c in self._free if c.is_called(words.ARMS) and c not in self._series]
        return [*filter(is_borne_out, called)]

    # Logs and summaries

    def _find_log_or_summary(self) -> None:
        arms = self._arm_candidates()
        readings = [{arm: ARM} | rest for arm in arms for rest in self._measure_readings(arm)]
        readings = readings if arms else self._measure_readings(None)
        if len(arms) == 1:
            self.roles[arms[0]] = ARM
        if not readings:
            raise self._why_no_reading(arms[0] if arms else None)
        doubted = self._doubted(readings, arms)
        self.roles |= readings[0]
        if not doubted:
            rewards = [column for column, role in readings[0].items() if role == REWARD]
            self._refuse_missing_codes(rewards, REWARD)
            return
        # Words that name no measure may also name a table's states.
        label = arms[0] if len(arms) == 1 and not self._given else None
        if label and not any(column.measure for column in doubted):
            is_arm = label.tokens == (ARM,) or (label.is_called(words.ARMS) and label.repeats)
            readings += [] if is_arm else [{label: STATE if label.is_words else OWN_ARM}]
        raise self._doubt(f"it is not clear what {listed(doubted)} hold", readings)

    def _arm_candidates(self) -> list[Column]:
        if given := self._having(ARM):
            return [given]
        if named := self._named_arm_columns():
            return [c for c in named if c.tokens == (ARM,)] or named
        labels = self._words
        repeating = [column for column in labels if column.repeats]
        if labels:
            return [column for column in labels if column.is_categories] or repeating or labels[:1]
        if {*self.roles.values(), *(c.measure for c in self._numeric)} & {TRIALS, MEAN, LOSSES}:
            ids = [c for c in self._columns if c in self._aside and c.mentions(words.IDENTIFIERS)]
            return [c for c in ids if c.is_words and not c.repeats][:1]
        unnamed = [c for c in self._numeric if not c.measure and c.is_categories]
        return unnamed if len(self._numeric) > 1 or self._having(REWARD) else []

    def _measure_readings(self, arm: Column | None) -> list[Roles]:
        """The ways to complete the user's roles, the likeliest first."""
        given = {c: role for c, role in self.roles.items() if role not in (ARM, IGNORE)}
        numeric = [column for column in self._numeric if column is not arm]
        free = [c for c in numeric if c.measure or not c.is_constant] or numeric
        free = sorted(free, key=lambda column: (column.measure != WINS, not column.is_binary))
        if REWARD in given.values():
            return [{}] if arm else []
        if MEAN in given.values() or len(given) > 1:
            return [{}]
        pairs = _pairs_of_counts([*given, *numeric[:_MOST_MEASURES]])
        if given:
            return [pair for pair in pairs if given.items() <= pair.items()]
        named = [pair for pair in pairs if _is_named(pair)]
        rewards: list[Roles] = [{c: REWARD} for c in free if c.measure != TRIALS or len(free) == 1]
        trials = {c: TRIALS for c in free if c.measure == TRIALS and c.is_count}
        means: list[Roles] = [
            {c: MEAN} | (trials if len(trials) == 1 else {})
            for c in free
            if c.measure == MEAN or c.is_chances or (len(numeric) == 1 and c.measure != WINS)
        ]
        if arm and arm.repeats:  # a row is a pull, unless it adds up many
            plain = [{c: REWARD} for c in free if c.is_called(words.PLAIN_REWARDS)]
            totals = [*filter(_has_many_trials, named)] or [m for m in means if len(m) > 1]
            unnamed = [*filter(_has_many_trials, pairs)] * (len(free) == 2)
            return totals or plain or [*rewards, *(named or unnamed)]
        if not arm and any(column.is_date for column in self._aside):
            return []  # the rows are days, not arms
        return named or [*means, *pairs] or rewards * bool(arm and len(free) == 1)

    def _doubted(self, readings: list[Roles], arms: list[Column]) -> list[Column]:
        """The columns that stand in the way of the first reading."""
        first = self.roles | readings[0]
        left = [c for c in self._numeric if c not in first and not c.is_constant]
        if len(readings) > 1:
            open_to_doubt = set().union(*readings) - self.roles.keys()
            return [column for column in self._columns if column in open_to_doubt]
        if set(self._given.values()) - {ARM, IGNORE}:
            return []
        if form_of(first) == LOG:
            return []
        # A summary's rate and its rows' numbers tell nothing new. Any other column may matter.
        left = [c for c in left if c.measure not in (MEAN, LOSSES) and not c.counts_up]
        counts = {c: role for c, role in first.items() if role in (TRIALS, WINS, LOSSES)}
        is_guess = WINS in counts.values() and not (_is_named(counts) or _is_lopsided(counts))
        is_nameless = not arms and WINS in counts.values() and self._layout.body.height > 12
        return [*readings[0], *left] if left or is_guess or is_nameless else []

    def _why_no_reading(self, arm: Column | None) -> DataError:
        measures = [column for column in self._numeric if column is not arm]
        if arm and not measures:
            return DataError(f"beside the arms in {arm}, there is no column of numbers")
        if given := [c for c, role in self._given.items() if role in (TRIALS, WINS, LOSSES)]:
            return DataError(f"no other column of whole numbers goes with {listed(given)}")
        if not arm:
            measures = [*(c for c in self._given if self._given[c] == REWARD), *measures]
            cause = f"no column names the arms that {listed(measures)} belong to; add one"
            if any(column.measure == TRIALS for column in measures) or self._given:
                return DataError(cause)
            return self._doubt(cause, [{measures[0]: OWN_ARM}])
        cause = (
            f"each arm in {arm} has one row, but there is no mean from 0 to 1, nor trials and "
            'wins. A table with a row per arm needs a row labelled "probability"'
        )
        is_state = arm.is_words and not arm.is_called({ARM})
        return self._doubt(cause, [{arm: STATE}] * is_state)

    # Tables

    def _find_table(self) -> None:
        layout = self._layout
        if layout.probability in self._free and not self._having(PROBABILITY):
            self.roles[layout.probability] = PROBABILITY
        if not self._having(STATE) and (state := self._state_column()):
            self.roles[state] = STATE
        if not self._having(PROBABILITY):
            self._find_shares()
        arms = [c for c in self._free if c.is_meant_as_numbers or c in self._series]
        self.roles |= dict.fromkeys(arms, OWN_ARM)
        if not (self._having(PROBABILITY) or self._is_sure):
            self._refuse_lost_labels()
        if not (self._labels or self._having(PROBABILITY) or self._is_sure):
            self._refuse_missing_codes(arms, OWN_ARM)
            self._refuse_unlike_columns([column for column in arms if column.is_numeric])

    def _state_column(self) -> Column | None:
        unset = [column for column in self._columns if column not in self.roles]
        if labelled := [c for c in unset if c.header.lower() in words.STATE_LABELS]:
            return labelled[0]
        first, probability = self._columns[0], self._having(PROBABILITY)
        corner, headers = first.header.lower(), [column.header.lower() for column in self._columns]
        if first not in unset or not self._layout.has_header:
            return None
        if (
            corner in words.FIRST_COLUMN_LABELS
            or (
                corner == "x" and "y" not in headers
            )  # X is the hidden state, but X and Y are arms.
            or (probability and probability.index == 1 and corner in ("", "arm", "arms"))
            or (not corner and first.counts_up)
            or (first.is_words and (not first.is_meant_as_numbers or first not in self._series))
        ):
            return first
        if probability and probability.index == 1 and first in self._free and not self._is_sure:
            place = self._layout.header_place(first)
            readings = [{first: STATE}, {first: OWN_ARM}]
            raise self._doubt(f"{place}: this could head the states or an arm", readings)
        labels = (c for c in self._words if all(c.spread) and not c.is_meant_as_numbers)
        return next(labels, None)

    def _share_columns(self) -> list[Column]:
        numeric = self._numeric
        if len(numeric) < 2 or self._layout.body.height < 2:
            return []

        def is_borne_out(column: Column) -> bool:
            is_weights = column.is_count and column.is_called(words.SHARES) and len(numeric) > 2
            return is_weights or column.sums_to(1) or column.sums_to(100)

        possible = [column for column in numeric if column not in self._series]
        named = [c for c in possible if c.mentions(words.SHARES) and is_borne_out(c)]
        return named or [c for c in possible if c.is_chances and c.sums_to(1)]

    def _find_shares(self) -> None:
        if not (found := self._share_columns()):
            return
        # Among rewards that are all chances, one column can sum to 1 by luck.
        stands_out = found[0].mentions(words.SHARES) or not all(c.is_chances for c in self._numeric)
        if len(found) == 1 and stands_out:
            self.roles[found[0]] = PROBABILITY
        elif not self._is_sure or STATE in self._given.values():
            readings = [*({column: PROBABILITY} for column in found), dict.fromkeys(found, OWN_ARM)]
            raise self._doubt(f"{listed(found)} could hold probabilities or rewards", readings)

    def _refuse_lost_labels(self) -> None:
        """Without this, a misspelt or missing label would quietly give another bandit."""
        layout, state = self._layout, self._having(STATE)
        for cells in (layout.cells, layout.cells.transposed()):
            for place, cell in enumerate(cells.row(0, 200)):
                if get_close_matches(cell.lower(), ["probability", "probabilities"], cutoff=0.75):
                    advice = f'if "{cell}" means probability, write "probability"'
                    raise DataError(f"{cells.place(0, place)}: {advice}")
        if state and any(re.match(r"(?i)arms?\b", cell) for cell in layout.cells.column(0, 2)):
            raise DataError('a table with a row per arm needs a row labelled "probability"')
        if not layout.has_header:
            first = next(iter(self._free or self.roles), self._columns[0])
            first = next((c for c in self._columns if self.roles.get(c) == OWN_ARM), first)
            cause = (
                f"{layout.header_place(first)}: these are numbers, not names; add a header. In a "
                "log, name it arm above the arms, and reward above the rewards"
            )
            is_bare = all(column.is_numeric for column in self._columns) and not self._aside
            raise self._doubt(cause, [{first: OWN_ARM}] * is_bare)

    def _refuse_unlike_columns(self, arms: list[Column]) -> None:
        """Arms are alike. A column that stands out may be a counter, a log's arms or a count."""
        odd = [column for column in arms if column not in self._series and len(column.known)]
        if len(arms) < 2 or not odd:
            return
        rows = self._layout.body.height
        for column in odd:
            others = [other for other in arms if other is not column and len(other.known)]
            if column.index == 0 and column.counts_up and column.known[0] <= 1 and rows > 3:
                cause = f"{column} could count the rows, or be an arm"
                raise self._doubt(cause, [{column: IGNORE}, {column: OWN_ARM}])
            if _is_code(column) and all(c.is_binary or not c.is_whole for c in others):
                logs = [{column: ARM, other: REWARD} for other in others]
                cause = f"{column} could name the arm that was pulled, or be an arm"
                raise self._doubt(cause, [*logs, {column: OWN_ARM}])
            typical = np.median(np.abs(column.known))
            if any(0 < _UNLIKE_SCALES * np.abs(c.known).max() < typical for c in others):
                label = {c: ARM for c, role in self.roles.items() if role == STATE}
                pairs = [label | pair for pair in _pairs_of_counts(arms[:_MOST_MEASURES])]
                readings = [*filter(_has_many_trials, pairs)] * (rows <= 200)
                readings += [{column: IGNORE}] * (len(arms) > 2) + [{column: OWN_ARM}]
                raise self._doubt(f"{listed(arms)} are on unlike scales", readings)

    def _refuse_missing_codes(self, columns: list[Column], role: str) -> None:
        """A 99 among ratings from 1 to 5 is seldom a prize."""
        values = np.concatenate([[], *(column.known for column in columns)])
        for code in _MISSING_CODES:
            rest = np.abs(values[values != code])
            if len(values) > len(rest) > 0 and 0 < 5 * rest.max() < abs(code):
                holder = next(column for column in columns if code in column.known)
                choices = [
                    ("If it means that there is no value", DataOptions(missing=(str(code),))),
                    ("If it is a reward", as_options({holder: role}, self._columns)),
                ]
                raise DataError(f"{code} in {holder} is far from every other value", choices)

    def _doubt(self, cause: str, readings: Sequence[Roles]) -> DataError:
        choices = [
            choice({c: role for c, role in reading.items() if c not in self._given}, self._columns)
            for reading in readings[:_MOST_CHOICES]
        ]
        return DataError(cause, choices)


def names_states(column: Column) -> bool:
    """A counter, a date or a person's code names no state. Nor does a word that comes again."""
    if column.is_date or (column.is_count and column.is_sorted and column.distinct >= 30):
        return False
    if column.header.lower() in (*words.STATE_LABELS, "x") and not column.counts_up:
        return True
    is_coded = all(re.search(r"\d", cell) and cell[0] not in "xX" for cell in column.filled)
    is_person = column.is_called(words.PEOPLE | words.TIMES) or column.mentions(words.IDENTIFIERS)
    return not (is_coded or is_person or column.repeats)


def _named_in_series(columns: Sequence[Column]) -> set[Column]:
    """Neighbours such as A and B, or Ad 1 and Ad 2, are arms whatever their values."""

    def parts(column: Column) -> tuple[str, int] | None:
        found = re.fullmatch(r"(.*?)[ _#.-]*(\d{1,4}|(?<![^\W_])[A-Za-z])", column.header)
        if not found or not (not found[1] or found[1].lower() in words.ARMS):
            return None
        return found[1], int(found[2]) if found[2].isdecimal() else 10_000 + ord(found[2])

    split = {column: found for column in columns if (found := parts(column))}
    known = set(split.values())
    return {c for c, (stem, at) in split.items() if {(stem, at - 1), (stem, at + 1)} & known}


def _is_one_arm(columns: Sequence[Column]) -> bool:
    return bool(re.fullmatch(r"(?i)[a-o]|arm ?\d+", columns[0].header))


def _is_code(column: Column) -> bool:
    """The numbers 1 to K, or 0 to K − 1, over and over."""
    if not (column.is_count and column.is_categories) or column.is_binary:
        return False
    low, high = column.known.min(), column.known.max()
    return bool(low <= 1 and high - low + 1 == len(np.unique(column.known)))


def _pairs_of_counts(columns: Sequence[Column]) -> list[Roles]:
    """Each way to find wins among the columns, with trials or losses."""
    pairs: list[Roles] = []
    for other, wins in permutations((column for column in columns if column.is_count), 2):
        if wins.measure in (TRIALS, LOSSES, MEAN) or (wins.counts_up and not wins.measure):
            continue
        if other.measure == LOSSES:
            pairs.append({wins: WINS, other: LOSSES})
        elif (other.measure == TRIALS and wins.measure) or not (wins.values > other.values).any():
            pairs.append({other: TRIALS, wins: WINS})
    has_trials = any(TRIALS in pair.values() and _is_named(pair) for pair in pairs)
    return [pair for pair in pairs if not (has_trials and LOSSES in pair.values())]


def _is_named(pair: Roles) -> bool:
    return any(column.measure == role != WINS for column, role in pair.items())


def _has_many_trials(pair: Roles) -> bool:
    counts = {role: column for column, role in pair.items()}
    total = counts.get(TRIALS) or counts[LOSSES]
    return bool(np.median(total.known) >= _MANY_TRIALS) and not counts[WINS].is_binary


def _is_lopsided(pair: Roles) -> bool:
    """Trials before wins, and always several times as many: no arm is that much better."""
    counts = {role: column for column, role in pair.items()}
    trials, wins = counts[TRIALS], counts[WINS]
    enough = (trials.values >= _TRIALS_PER_WIN * wins.values) & (trials.values >= 2 * _MANY_TRIALS)
    return trials.index < wins.index and bool(enough.all())
