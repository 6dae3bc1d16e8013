"""What reading a file came across."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    """`skipped` counts sound records that were left out, and `damage` faults in the file itself."""

    records: int = 0
    bytes_fetched: int = 0
    bytes_read: int = 0
    matches: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    damage: Counter[str] = field(default_factory=Counter)
