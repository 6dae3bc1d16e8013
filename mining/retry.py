"""Try again after a transient fault, without crowding the server."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from mining.errors import MiningError, TransientError

MIN_WAIT = 1.0
MAX_WAIT = 120.0

T = TypeVar("T")


@dataclass(frozen=True)
class Network:
    """How patient to be: further tries after the first, and seconds of silence before one ends."""

    retries: int = 7
    timeout: float = 60.0

    def retrying(self, attempt: Callable[[], T]) -> T:
        tries = 0
        while True:
            try:
                return attempt()
            except TransientError as error:
                tries += 1
                if tries > self.retries:
                    count = "1 try" if tries == 1 else f"{tries} tries"
                    raise MiningError(f"{error} (gave up after {count})") from error
                # Jitter keeps a cluster's tasks from all coming back at once.
                backoff = MIN_WAIT * 2 ** min(tries - 1, 10) * random.uniform(1, 1.5)
                time.sleep(min(max(backoff, error.wait), MAX_WAIT))
