"""The slow steps of an export, done without holding up the window."""

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from banditorium.engine.io.atomic import replacing

from ...models.stage import Stage

_RECORDING_SECONDS, _WAIT_SECONDS = 0.008, 0.002
_THREAD_NAME = "encoder"


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def saved(path: Path) -> str:
    return f"Saved as {path.name}."


def on_a_thread(encode: Callable[[], bytes], share_done: float) -> Generator[float, None, bytes]:
    """If the task is cancelled, `encode` ends by itself and its bytes are dropped."""
    thread = ThreadPoolExecutor(1, thread_name_prefix=_THREAD_NAME)
    encoding = thread.submit(encode)
    thread.shutdown(wait=False)
    while not wait([encoding], _WAIT_SECONDS).done:
        yield share_done
    return encoding.result()


def wait_for_encoding() -> None:
    for thread in threading.enumerate():
        if thread.name.startswith(_THREAD_NAME):
            thread.join()


def recorded_to(stage: Stage, t: int, share_done: float) -> Generator[float, None, None]:
    """The recorder and the window take turns, as they do in a frame."""
    while stage.recorder.behind(stage.recordings, t):
        stage.recorder.allow(stage.recordings, t, 0, time.perf_counter() + _RECORDING_SECONDS)
        time.sleep(_RECORDING_SECONDS)
        yield share_done
