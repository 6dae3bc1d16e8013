"""Read the text out of WET, WARC, JSONL and plain-text streams."""

import codecs
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from mining.decompress import CHUNK_BYTES, GZIP_MAGIC, peek
from mining.errors import MiningError
from mining.html import TooDeepError, html_to_text
from mining.search import decode
from mining.tally import Tally
from mining.warc import STARTS_ARCHIVE, read_records

_SNIFF_BYTES = 4096
_JSONL_NAME = re.compile(r"\.(jsonl|ndjson|json)(\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.(warc|wet)(\.gz)?$", re.IGNORECASE)
_STARTS_JSONL = re.compile(rb'\s*\{\s*"[^"\n]*"\s*:')
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1a]")
_WARC_TYPE = re.compile(rb"\n(?i:warc-type):[ \t]*(\w+)")
_CONTENT_TYPE = re.compile(rb"\n(?i:content-type):[ \t]*([^\r\n]*)")
_HTTP_PARSER = StatusAndHeadersParser([], verify=False)


def read_blocks(
    chunks: Iterator[bytes], name: str, *, column: str, max_bytes: int, tally: Tally
) -> Iterator[bytes]:
    """Yield the text in blocks of whole lines, large enough to search efficiently."""
    head, chunks = peek(_without_byte_order_mark(chunks), _SNIFF_BYTES)
    head = head[:_SNIFF_BYTES]
    name = name.partition("?")[0] if "://" in name else name
    if STARTS_ARCHIVE.match(head) or _ARCHIVE_NAME.search(name):
        yield from _joined(_archive_texts(chunks, max_bytes, tally))
        if not tally.records:
            raise MiningError("it is named like a WARC or WET file, but holds no WARC record")
    elif len(_CONTROL_BYTE.findall(head)) > 2 + len(head) // 20:  # a stray one is no matter
        raise MiningError("it is not text: give WET, WARC, text or JSONL, plain or gzip")
    elif _JSONL_NAME.search(name) and head.lstrip().startswith(b"["):
        raise MiningError("it is a JSON array, not JSON Lines: write one JSON object a line")
    elif _STARTS_JSONL.match(head) or _JSONL_NAME.search(name):
        yield from _joined(_jsonl_texts(_line_blocks(chunks, max_bytes, tally), column, tally))
    else:
        yield from _line_blocks(chunks, max_bytes, tally)


def _without_byte_order_mark(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-16 and UTF-32, which Windows saves with a mark, come out as UTF-8."""
    head, chunks = peek(chunks, 4)
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return (text.encode() for text in codecs.iterdecode(chunks, "utf-32", "replace"))
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return (text.encode() for text in codecs.iterdecode(chunks, "utf-16", "replace"))
    return chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)


def _joined(texts: Iterator[bytes]) -> Iterator[bytes]:
    batch = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= CHUNK_BYTES:
            yield b"\n".join(batch)
            batch.clear()
            size = 0
    yield b"\n".join(batch)


def _line_blocks(chunks: Iterator[bytes], max_bytes: int, tally: Tally) -> Iterator[bytes]:
    """In text and JSONL, a record is a line that is not empty."""
    partial = b""
    for chunk in chain(chunks, [b"\n"]):
        first, *others = chunk.replace(b"\r", b"\n").split(b"\n")
        if len(partial) <= max_bytes:  # past that it is bound to be dropped, and stops growing
            partial += first
        if others:
            lines = list(filter(None, [partial, *others[:-1]]))
            partial = others[-1]
            kept = [line for line in lines if len(line) <= max_bytes]
            tally.records += len(lines)
            if len(kept) < len(lines):
                tally.skipped["too_large"] += len(lines) - len(kept)
            yield b"\n".join(kept)


def _jsonl_texts(blocks: Iterator[bytes], column: str, tally: Tally) -> Iterator[bytes]:
    found_text = False
    other_fields: list[str] = []
    for line in (line for block in blocks for line in block.split(b"\n") if line.strip()):
        try:
            row = json.loads(decode(line).lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            tally.damage["not_a_json_object"] += 1
        elif isinstance(text := row.get(column), str):
            found_text = True
            yield text.encode(errors="replace")
        else:
            other_fields = list(row)[:10]
            tally.skipped["no_text_field"] += 1
    if not found_text and other_fields:
        raise MiningError(
            f"no line has text in the field {column!r} (it has {', '.join(other_fields)}): "
            "name the field with --column"
        )
    if not found_text and tally.damage["not_a_json_object"]:
        raise MiningError("it is not JSON Lines: write one JSON object a line")


def _archive_texts(chunks: Iterator[bytes], max_bytes: int, tally: Tally) -> Iterator[bytes]:
    for header, body in read_records(chunks, max_bytes, tally):
        kind = found[1].lower() if (found := _WARC_TYPE.search(header)) else b""
        if kind == b"conversion":
            yield body
        elif kind == b"response" and body.startswith(b"HTTP/"):
            yield _response_text(body, max_bytes, tally)
        elif kind in (b"response", b"resource") and (found := _CONTENT_TYPE.search(header)):
            yield _page_text(body, decode(found[1]), tally)
        else:
            tally.skipped["not_content"] += 1


def _response_text(response: bytes, max_bytes: int, tally: Tally) -> bytes:
    stream = io.BytesIO(response)
    headers = _HTTP_PARSER.parse(stream)
    if not headers.get_statuscode().startswith("2"):
        tally.skipped["http_status"] += 1
        return b""
    encoding = headers.get_header("Content-Encoding", "").lower()
    chunked = headers.get_header("Transfer-Encoding", "").lower() == "chunked"
    body = (ChunkedDataReader(stream) if chunked else stream).read()
    try:
        body = _decode_content(body, encoding, max_bytes + 1)
    except ValueError:
        tally.skipped["content_encoding"] += 1
        return b""
    if len(body) > max_bytes:
        tally.skipped["too_large"] += 1
        return b""
    return _page_text(body, headers.get_header("Content-Type", "text/html"), tally)


def _decode_content(body: bytes, encoding: str, limit: int) -> bytes:
    """At most `limit` bytes, since a small body can inflate to any size."""
    if encoding in ("", "identity", "none"):
        return body
    if encoding in ("gzip", "x-gzip", "deflate"):
        for window_bits in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):
            with suppress(zlib.error):
                return zlib.decompressobj(window_bits).decompress(body, limit)
        if not body.startswith(GZIP_MAGIC):
            return body  # some crawlers inflate the body and keep the header
    raise ValueError(encoding)


def _page_text(body: bytes, content_type: str, tally: Tally) -> bytes:
    content_type = content_type.lower()
    if "html" in content_type:
        try:
            return html_to_text(decode(b"".join(_without_byte_order_mark(iter([body]))))).encode()
        except TooDeepError:
            tally.skipped["html_too_deep"] += 1
            return b""
    if content_type.startswith("text/plain"):
        return body
    tally.skipped["not_text"] += 1
    return b""
