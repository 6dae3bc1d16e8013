"""Build small archives, and scan them without Spark."""

import gzip
import io
import json

from mining.retry import Network
from mining.scan import Settings, fastest_reader, scan_file


def record(body, kind="conversion", length=None, headers=""):
    body = body.encode() if isinstance(body, str) else body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.com/\r\n{headers}"
        f"Content-Length: {len(body) if length is None else length}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def response(body, headers="Content-Type: text/html", status="200 OK"):
    body = body.encode() if isinstance(body, str) else body
    return record(f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body, "response")


def members(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


def wet(*texts):
    return members(map(record, texts))


def jsonl(texts, column="text"):
    return "".join(json.dumps({"id": 1, column: text}) + "\n" for text in texts).encode()


def forgot(number):
    """A line with one match, of "forget", that no other number shares."""
    return f"I forgot to feed cat{number} yesterday."


def scan(address, reader=None, network=None, **settings):
    """The matches' rows and the tally."""
    sink = io.BytesIO()
    tally, _ = scan_file(
        str(address), sink, Settings(**settings), reader or fastest_reader(), network or Network()
    )
    return sink.getvalue().decode().splitlines(), tally


def read_counts(content):
    rows = [line.split("\t") for line in content.splitlines()]
    assert rows[0] == ["verb", "verb_tense", "time_tense", "count"]
    return {" ".join(row[:3]): int(row[3]) for row in rows[1:]}
