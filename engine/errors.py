"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""

    places: tuple[str, ...] = ()
    """The parts of the place, outermost first, for an editor to point at."""


class WorkerLostError(RuntimeError):
    """A worker process ended in mid-task."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        placed = InputError(f"{place}: {error}")
        placed.places = (place, *error.places)
        raise placed from None
