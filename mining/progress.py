"""Show how far a run has come."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

INTERVAL = 10.0


def describe(*, earlier: int, done: int, total: int, bytes_read: int, seconds: float) -> str:
    """`earlier` files were finished before this start, so they say nothing about the speed."""
    left = total - earlier - done
    remaining = timedelta(seconds=round(seconds / done * left)) if done else "unknown"
    speed = bytes_read / 1e6 / max(seconds, 1e-9)
    return f"{earlier + done:,}/{total:,} files, {speed:,.1f} MB/s, time left {remaining}"


@contextmanager
def showing_progress(
    earlier: int, total: int, poll: Callable[[], tuple[int, int]]
) -> Iterator[None]:
    """Print a line now and then. `poll` gives the files and bytes done since this start."""
    started = time.monotonic()
    stop = threading.Event()

    def show() -> None:
        done, bytes_read = poll()
        seconds = time.monotonic() - started
        line = describe(
            earlier=earlier, done=done, total=total, bytes_read=bytes_read, seconds=seconds
        )
        print(line, file=sys.stderr, flush=True)

    def repeat() -> None:
        while not stop.wait(INTERVAL):
            show()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    show()
