"""The parts of a labelled JSON line. Each raises a ValueError that says what is wrong."""

import json
from typing import Any


def read_row(line: str | bytes) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"it is not one whole JSON object ({error.msg} at character {error.pos + 1})"
        ) from None
    if not isinstance(row, dict):
        raise ValueError("it is not one JSON object: put each on a line of its own")
    if not isinstance(row["text"], str):
        raise ValueError(f"its `text` is {json.dumps(row['text'])}, not a string")
    return row


def read_offset(value: Any) -> int:
    """Data frames and spreadsheets write 14 as 14.0 or "14"."""
    try:
        if (number := float(str(value))).is_integer():
            return int(number)
    except ValueError:
        pass
    raise ValueError(f"the offset {json.dumps(value)} is not a whole number")
