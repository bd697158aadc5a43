"""Printing results."""

import json
from collections.abc import Sequence


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
