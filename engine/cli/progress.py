"""A progress bar, shown if standard error is a terminal."""

import threading
from typing import NoReturn

from tqdm import tqdm


def progress_bar(total: int, unit: str) -> "tqdm[NoReturn]":
    tqdm.set_lock(threading.RLock())  # tqdm's own is a semaphore, which leaks if we are killed
    return tqdm(total=total, unit=unit, unit_scale=total >= 10_000, leave=False, disable=None)
