import bz2
import codecs
import gzip
import io
import random
import sys
import tracemalloc

import pytest
from warcio import ArchiveIterator

from mining.archives import ARC, read_records
from mining.errors import MiningError
from mining.html import html_to_text
from mining.patterns import PAPER, LineMatcher
from mining.scan import PORTABLE_READER, fastest_reader
from mining.tally import Tally
from tests.mining.samples import (
    arc,
    crawl_text,
    forgot,
    jsonl,
    members,
    record,
    response,
    scan,
    wet,
)

LINES = [forgot(1), "Nothing here.", "I’m hoping to go\u00a0tomorrow", forgot(2)]
GOOD = [record(forgot(n)) for n in range(3)]
TEXT = "\n".join(LINES)
PAGE = "".join(f"<p>{line}</p>" for line in LINES)


@pytest.fixture
def read(tmp_path):
    """Scan some bytes with both readers, which must agree on everything."""

    def read(content, name="input", **settings):
        (tmp_path / name).write_bytes(content)
        result = scan(tmp_path / name, fastest_reader(), **settings)
        assert scan(tmp_path / name, PORTABLE_READER, **settings) == result
        return result

    return read


def rows_of(*lines):
    matcher = LineMatcher(PAPER)
    return [m.to_row().decode().strip() for line in lines for m in matcher.find(line)]


SAME_TEXT = {
    "text": TEXT.encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "padded gzip": gzip.compress(TEXT.encode()) + bytes(100),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "a stray NUL": TEXT.replace("here", "\0").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "UTF-8 mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
    "JSONL": jsonl(LINES),
    "JSONL document": b"\n" + jsonl([TEXT]) + b"\n",
    "JSONL from Windows": jsonl(LINES).decode().replace("\n", "\r\n").encode("utf-16"),
    "WET": wet(*LINES),
    "WET in one member": gzip.compress(b"".join(map(record, LINES))),
    "WET with a language": record(TEXT, headers="WARC-Identified-Content-Language: eng\r\n"),
    "WET with LF": b"".join(map(record, LINES)).replace(b"\r\n", b"\n"),
    "WET as in a crawl": members(map(crawl_text, LINES)),
    "HTML": f"<!DOCTYPE html>{PAGE}".encode(),
    "ARC": members(arc(*(f"<p>{line}<!-- {forgot(9)} -->" for line in LINES))),
    "ARC without its first record": arc(PAGE)[1],
    "ARC with stale headers": b"".join(
        arc(PAGE, headers="Content-Encoding:gzip\r\nTransfer-Encoding:chunked")
    ),
    "WARC": members([record("GET /", "request"), response(PAGE)]),
    "WARC in Windows-1252": response(PAGE.encode("cp1252")),
    "WARC in UTF-16": response(PAGE.encode("utf-16")),
    "WARC of plain text": response(TEXT, "content-type: text/plain"),
    "WARC resource": record(PAGE, "resource", headers="Content-Type: text/html\r\n"),
    "WARC gzip body": response(gzip.compress(PAGE.encode()), "Content-Encoding: gzip"),
    "WARC stale gzip header": response(PAGE, "Content-Encoding: gzip"),
    "WARC chunked": response(
        b"".join(b"1\r\n%c\r\n" % byte for byte in PAGE.encode()) + b"0\r\n\r\n",
        "Transfer-Encoding: chunked",
    ),
}


@pytest.mark.parametrize("kind", SAME_TEXT)
def test_every_format_gives_the_same_matches(read, kind):
    rows, tally = read(SAME_TEXT[kind])
    assert rows == rows_of(*LINES)
    assert (len(rows), tally.damage) == (3, {})


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<p>I <b>for</b>got\n to&nbsp;go<br>now", ["I forgot to go", "now"]),
        ("<td>a</td><td>b</td>", ["a", "b"]),
        ("<script>x = '<p>a'</script><style>b</style><!-- c -->d", ["d"]),
        ("<pre>a\nb</pre>c\r\nd", ["a", "b", "c d"]),
        ("<meta charset=gbk>I&#8217;m ’", ["I’m ’"]),
        pytest.param("<div>" * 1900 + "deep", ["deep"], id="deep"),
        pytest.param("<p>" + "’" * 10**5, ["’" * 10**5], id="long"),
        ("", []),
    ],
)
def test_html(html, lines):
    found = [" ".join(line.split()) for line in html_to_text(html).splitlines() if line.strip()]
    assert found == lines


def test_what_is_left_out_is_counted_by_reason(read):
    archive = [
        record(forgot(0), "metadata"),
        response(forgot(1), status="404 Not Found"),
        response(forgot(2), "Content-Type: image/png"),
        response(forgot(3), "Content-Encoding: br"),
        response(gzip.compress(bytes(10**5)), "Content-Encoding: gzip"),
        record(forgot(4) + " " * 9000),
        response(gzip.compress(b"<b>" * 2100 + forgot(6).encode()), "Content-Encoding: gzip"),
        record(""),
        record("", "response", headers="Content-Type: text/dns\r\n"),
        record(forgot(5)),
    ]
    rows, tally = read(members(archive), max_record_bytes=9000)
    assert (rows, tally.records, tally.damage) == (rows_of(forgot(5)), 10, {})
    assert tally.skipped == {
        "not_content": 1,
        "http_status": 1,
        "not_text": 2,
        "content_encoding": 1,
        "too_large": 2,
        "html_too_deep": 1,
    }


def test_bad_jsonl_lines_cost_only_themselves(read):
    content = jsonl([forgot(1)], "body") + b'{"body": "cut\n7\n{"body": null}\n' + b"[" * 10**5
    rows, tally = read(content + b"\n" + jsonl(["\ud83d", forgot(2)], "body"), column="body")
    assert rows == rows_of(forgot(1), forgot(2))
    assert (tally.damage, tally.skipped) == ({"not_a_json_object": 3}, {"no_text_field": 1})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", jsonl(LINES, "body"), r"field 'text' \(it has id, body\).*--column"),
        ("a.json", b'[\n{"text": "a"},\n{"text": "b"}\n]', "JSON array"),
        ("a.json", b'{\n "text": "a"\n}', "not JSON Lines"),
        ("a.bz2", bz2.compress(b"text"), "bzip2"),
        ("a.docx", b"PK\x03\x04 and more", "zip file"),
        ("a.bin", bytes(range(256)), "not text"),
        ("a.wet.gz", b"<html>Please log in</html>", "no WARC record"),
        ("a", record("", "warcinfo") + record('{"Envelope": {}}', "metadata") + GOOD[0], "WAT"),
        ("a.warc.wat.gz", members([record("{}", "metadata")]), "WAT file"),
        ("warc.paths.gz", gzip.compress(b"a\nb\n", mtime=0), "list of a crawl's files.*--crawl"),
        ("list.txt", b"crawl-data/C/segments/1/wet/a.warc.wet.gz\n" * 200, "list of a crawl's"),
        ("a.wet.gz", b"", "no WARC record"),
    ],
)
def test_a_file_of_the_wrong_kind_fails_and_says_why(read, name, content, message):
    with pytest.raises(MiningError, match=message):
        read(content, name)


def test_an_empty_text_file_is_no_fault(read):
    assert read(b"") == ([], Tally())


CORRUPT_MEMBER = members(GOOD[1:2])[:-8] + bytes(8)


@pytest.mark.parametrize(
    ("content", "kept", "damage"),
    [
        (GOOD[0] + record(forgot(1), length=5) + GOOD[2], [0, 1, 2], {"wrong_length": 1}),
        (GOOD[0] + record(forgot(1), length=60) + GOOD[2], [0, 1, 2], {"wrong_length": 1}),
        (GOOD[0] + record(forgot(1), length=10**12) + GOOD[2], [0, 1, 2], {"wrong_length": 1}),
        (GOOD[0] + record(forgot(1), length="many"), [0, 1], {"wrong_length": 1}),
        (GOOD[0] + record(f"{forgot(1)}\n{forgot(2)}")[:-5], [0, 1], {"record_cut_off": 1}),
        (GOOD[0] + GOOD[1][:30], [0], {"unreadable_record": 1}),
        (GOOD[0] + GOOD[1][:-4], [0, 1], {}),
        (members(GOOD)[:-60], [0, 1], {"gzip_cut_off": 1, "unreadable_record": 1}),
        (members(GOOD[:1]) + CORRUPT_MEMBER + members(GOOD[2:]), [0, 2], {"gzip_corrupt": 1}),
        (members(GOOD) + b"trailing junk", [0, 1, 2], {"gzip_corrupt": 1}),
        (members(arc(forgot(0), forgot(1), length_error=-3)), [0, 1], {"wrong_length": 2}),
        (members(arc(forgot(0), length_error=9) + arc(forgot(1))), [0, 1], {"wrong_length": 1}),
        (b"".join(arc(forgot(0), f"{forgot(1)}\n{forgot(2)}"))[:-5], [0, 1], {"record_cut_off": 1}),
    ],
    ids=range(13),
)
def test_damage_is_reported_and_the_rest_kept(read, content, kept, damage):
    rows, tally = read(content)
    assert (rows, tally.damage) == (rows_of(*map(forgot, kept)), damage)


def test_an_archive_quoted_in_a_record_is_only_text(read):
    rows, tally = read(record(b"A sample:\r\n\r\n" + GOOD[0]) * 2)
    assert (len(rows), tally.records, tally.damage) == (2, 2, {})


@pytest.mark.parametrize(
    ("name", "records", "damage"),
    [
        ("2024.warc.wet.gz", 2, {}),
        ("2024.warc.gz", 4, {}),
        ("2020.warc.gz", 50, {}),
        ("2016-one-member.wet.gz", 26, {}),
        ("2026-cut-off.wet", 264, {"record_cut_off": 1}),
        ("2020-wrong-lengths.warc.wet.gz", 319, {"wrong_length": 306}),
    ],
)
def test_real_archives(read, shared_data, name, records, damage):
    content = (shared_data / "commoncrawl" / name).read_bytes()
    _, tally = read(content, name)
    assert (tally.records, tally.damage) == (records, damage)


def test_records_are_those_that_warcio_finds():
    rng = random.Random(0)
    words = [b"text", b"\r\n", b"\n", b"\r\n\r\n", b"WARC/1.0", b"Content-Length: 3", b"x" * 3000]
    for _ in range(30):
        archive = b"".join(
            record(b"".join(rng.choices(words, k=rng.randrange(40)))) for _ in range(20)
        )
        expected = [one.content_stream().read() for one in ArchiveIterator(io.BytesIO(archive))]
        tally = Tally()
        assert [body for _, body in read_records(cut_up(archive, rng), 10**6, tally)] == expected
        assert tally.damage == {}


def test_arc_records_are_those_that_warcio_finds():
    rng = random.Random(0)
    words = ["text ", "\n", "\n\n", "http://a.b/ 1 2 ", "x" * 3000]
    for _ in range(20):
        pages = ["".join(rng.choices(words, k=rng.randrange(30))) for _ in range(10)]
        archive = b"".join(arc(*pages)).replace(b"/a b", b"/ab")
        theirs = ArchiveIterator(io.BytesIO(archive), no_record_parse=True)
        expected = [one.raw_stream.read() for one in theirs][1:]
        tally = Tally()
        ours = [body for _, body in read_records(cut_up(archive, rng), 10**6, tally, ARC)][1:]
        assert (ours, len(ours), tally.damage) == (expected, 10, {})


def test_the_fast_path_for_wet_changes_nothing():
    rng = random.Random(3)
    saved = 0
    for _ in range(200):
        texts = [rng.choice([b"", b"line\n", b"x" * 600, crawl_text("quoted")]) for _ in range(20)]
        archive = mangle(b"".join(map(crawl_text, texts)), rng)
        slow, fast = Tally(), Tally()
        expected = [body for _, body in read_records(iter([archive]), 500, slow)]
        found = [body for _, body in read_records(cut_up(archive, rng), 500, fast, join_texts=True)]
        assert (b"\n".join(found), fast) == (b"\n".join(expected), slow)
        saved += len(expected) - len(found)
    assert saved > 200


def cut_up(content, rng):
    stream = io.BytesIO(content)
    return iter(lambda: stream.read(rng.choice([1, 7, 300, 5000])), b"")


def mangle(content, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(10, len(content) - 1)
        content = content[:at] + rng.randbytes(rng.randrange(3)) + content[at + rng.randrange(9) :]
    return content[: rng.choice([None, rng.randrange(len(content) // 2, len(content))])]


def test_mangled_records_read_alike_however_they_arrive():
    rng = random.Random(1)
    for _ in range(100):
        texts = ["line\n" * rng.choice([0, 3, 90, 4000]) for _ in range(20)]
        archive = mangle(b"".join(map(record, texts)), rng)
        whole, pieces = Tally(), Tally()
        expected = list(read_records(iter([archive]), 500, whole))
        assert list(read_records(cut_up(archive, rng), 500, pieces)) == expected
        assert whole == pieces


def test_mangled_gzip_never_invents_or_doubles_a_match(read):
    rng = random.Random(2)
    lines = [forgot(n) for n in range(20)]
    for _ in range(150):
        rows, _ = read(mangle(wet(*lines), rng))
        assert len(rows) == len(set(rows)) >= 3
        assert set(rows) <= set(rows_of(*lines))


@pytest.mark.parametrize("kind", ["many records", "one record", "one line"])
@pytest.mark.parametrize("reader", dict.fromkeys([fastest_reader(), PORTABLE_READER]), ids=str)
def test_a_large_file_is_never_held(tmp_path, kind, reader):
    filler = b"x" * 10**5
    start, middle, end = {
        "many records": (b"", record(filler), GOOD[0]),
        "one record": (record("", length=300 * len(filler))[:-4], filler, b"\r\n\r\n" + GOOD[0]),
        "one line": (b"", filler, b"\n" + forgot(0).encode()),
    }[kind]
    path = tmp_path / "large"
    path.write_bytes(gzip.compress(start + middle * 300 + end, 1))
    scan(__file__, reader)  # so that loading the pattern is not measured
    tracemalloc.start()
    rows, tally = scan(path, reader, max_record_bytes=10**6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (rows, tally.skipped["too_large"]) == (rows_of(forgot(0)), kind != "many records")
    assert peak < 10**7 < tally.bytes_read / 3


def test_missing_fast_libraries_leave_the_portable_reader(monkeypatch):
    monkeypatch.setitem(sys.modules, "hyperscan", None)
    monkeypatch.setitem(sys.modules, "isal", None)
    assert fastest_reader.__wrapped__() == PORTABLE_READER
