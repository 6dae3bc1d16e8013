"""A row an event, for a spreadsheet."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from spacy_factuality.annotate.records import Annotated
from spacy_factuality.annotate.wording import describe_cues, describe_source
from spacy_factuality.io.spreadsheet import write_rows

_EVENT_COLUMNS = ("event", "start", "end", "factuality", "label", "sentence")
_LAST_COLUMNS = ("event_kind", "event_source")
_OWN_COLUMNS = frozenset(["document", "text", *_EVENT_COLUMNS, "cues", *_LAST_COLUMNS])
# A long text on each of its events' rows would make the output grow with its square.
_MAX_REPEATED = 2000
_SENTENCE_REACH = 500


def write_csv(
    results: Iterable[Annotated], output: IO[bytes], *, explain: bool, for_excel: bool
) -> None:
    """Rows wait in a temporary file, as the header must name the columns of every input."""
    carried: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for number, result in enumerate(results, 1):
            fields = result.document.fields_beside(_OWN_COLUMNS)
            carried.update(dict.fromkeys(fields))
            for row in _rows(number, result, fields):
                print(json.dumps(row), file=waiting)
        columns = [
            "document",
            *carried,
            "text",
            *_EVENT_COLUMNS,
            *["cues"] * explain,
            *_LAST_COLUMNS,
        ]
        waiting.seek(0)
        write_rows(columns, map(json.loads, waiting), output, for_excel=for_excel)


def _rows(number: int, result: Annotated, fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    text = result.document.text
    shared = {"document": number, **fields, "text": text}
    if not result.events:
        yield shared
    repeated = {name: value for name, value in shared.items() if len(str(value)) <= _MAX_REPEATED}
    for sentence in result.sentences:
        for event in sentence.events:
            start = max(sentence.start, event.start - _SENTENCE_REACH)
            end = min(sentence.end, event.end + _SENTENCE_REACH)
            yield shared | {
                "start": event.start,
                "end": event.end,
                "factuality": event.factuality,
                "label": event.label,
                "event": text[event.start : event.end],
                "sentence": " ".join(text[start:end].split()),
                "cues": "; ".join(describe_cues(text, event)),
                "event_kind": event.kind,
                "event_source": describe_source(text, event),
            }
            shared = repeated
