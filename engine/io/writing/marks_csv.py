"""A class's ranking as CSV."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

from ...marking.ranking import Placing
from ..atomic import replacing
from .results_csv import as_text


def as_data(placing: Placing) -> dict[str, object]:
    mark, neighbour = placing.mark, placing.too_close_to
    return {
        "name": mark.name,
        "status": mark.status,
        "rank": placing.rank,
        "regret": None if math.isnan(mark.regret) else mark.regret,
        "regret_se": None if math.isnan(mark.regret_se) else mark.regret_se,
        "too_close_to": neighbour and neighbour.name,
        "message": mark.message,
    }


def save_marks(placings: Sequence[Placing], path: Path) -> None:
    # Without a byte order mark, Excel garbles accents.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, as_data(placings[0]))
        writer.writeheader()
        for placing in placings:
            row = as_data(placing) | ({"status": "yardstick"} if placing.mark.is_yardstick else {})
            writer.writerow({k: as_text(v) if isinstance(v, str) else v for k, v in row.items()})
