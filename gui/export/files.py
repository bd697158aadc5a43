"""The last steps of an export: encoding without holding up the window, and writing."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine.writing.saving import replacing


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def saved(path: Path) -> str:
    return f"Saved as {path.name}."


def on_a_thread(encode: Callable[[], bytes], share_done: float) -> Generator[float, None, bytes]:
    """If the chore is cancelled, `encode` ends by itself and its bytes are dropped."""
    thread = ThreadPoolExecutor(1, thread_name_prefix="encoder")
    encoding = thread.submit(encode)
    thread.shutdown(wait=False)
    while not encoding.done():
        yield share_done
    return encoding.result()
