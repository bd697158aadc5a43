"""Which panels give way in a small window, or at large type, as text never shrinks."""

TWO_COLUMNS_EMS = 54
_FIXED_EMS = 6.7
_EMS = {"machines": 9, "evidence": 8, "words": 6.1, "timeline": 3}
_STACKED_REGRET_EMS, _REGRET_AND_TABLE_EMS = 15, 19


def given_way(hidden: frozenset[str], height_ems: float, narrow: bool) -> frozenset[str]:
    """Those that are `hidden` anyway, and those for which there is no room."""
    needs = _EMS | {"regret": _STACKED_REGRET_EMS if narrow else 0}

    def spare(*among: str) -> float:
        return height_ems - _FIXED_EMS - sum(needs[name] for name in among if name not in hidden)

    if narrow:
        hidden |= {"evidence", "table"}
    for name in ("timeline", "words"):
        if spare(*needs) < 0:
            hidden |= {name}
    if "regret" not in hidden and spare("words", "timeline") < _REGRET_AND_TABLE_EMS:
        hidden |= {"table"}
    return hidden
