import random
import sys
import textwrap

import pytest

from benchmarks.sample_pdf import Text, column, pdf
from spacy_factuality import FactualityError
from spacy_factuality.claims.reading.report import read_report, report_inputs
from spacy_factuality.claims.reporter import Reporter, find_reporter
from spacy_factuality.readers import pdf_lines

LEFT = "We cut the water that our mills use by a tenth, although we made more paper than ever."
RIGHT = "The board aims to halve our emissions by the end of the decade, if prices allow it."


def passages_in(path):
    return read_report(report_inputs([path]).read(path), str(path))


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        (tmp_path / "report.pdf").write_bytes(content)
        return [passage[:2] for passage in passages_in(tmp_path / "report.pdf")]

    return read_content


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("row_by_row", [False, True])
def test_columns_are_read_one_after_the_other(read, row_by_row, sideways):
    page = column(textwrap.wrap(LEFT, 30)) + column(textwrap.wrap(RIGHT, 30), x=205)
    if row_by_row:
        page.sort(key=lambda text: -text.y)
    assert read(pdf([page], sideways=sideways)) == [(LEFT, 1), (RIGHT, 1)]


def test_a_sentence_runs_over_columns_and_pages_past_running_heads(read):
    lines = textwrap.wrap(f"{LEFT} {RIGHT}", 32)
    bodies = [column(lines[:1]) + column(lines[1:2], x=300), column(lines[2:4]), column(lines[4:])]
    pages = [
        [Text("Acme Report 2022", 50, 760), *body, Text(f"Page {number} of 3", 300, 30)]
        for number, body in enumerate(bodies, 1)
    ]
    assert read(pdf(pages)) == [(LEFT, 1), (RIGHT, 2)]


def test_hyphens_ligatures_and_footnote_marks(read):
    page = column(["We re-", "duced ﬁnal waste at low-", "carbon sites in"])
    page += [Text("2022", 120, 654), Text("1", 142.5, 658, 6), Text(".", 146, 654)]
    assert read(pdf([page])) == [("We reduced final waste at low-carbon sites in 2022.", 1)]


def test_a_heading_stands_apart_and_list_items_keep_their_lead_in(read):
    lines = ["OUR PLANS", "Over the next ten years we plan to:", "• Cut the waste that goes to"]
    page = column([*lines, "  landfill", "• Plant trees", "", "We opened a mill."])
    assert [text for text, _ in read(pdf([page]))][2:] == [
        "Over the next ten years we plan to: Cut the waste that goes to landfill",
        "Over the next ten years we plan to: Plant trees",
        "We opened a mill.",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([None, None]), "is scanned"),
        (pdf([column([LEFT])], locked=True), "is encrypted"),
        (pdf([column([LEFT])])[:300], "is damaged"),
        (b"", "is damaged"),
        (pdf([[]]), "holds no text"),
    ],
    ids=["scanned", "encrypted", "cut", "empty", "blank"],
)
def test_an_unreadable_pdf_is_named_for_what_it_is(read, content, cause):
    with pytest.raises(FactualityError, match=cause):
        read(content)


def test_scanned_pages_among_others_are_listed(read, capsys):
    assert read(pdf([None, column([LEFT])])) == [(LEFT, 2)]
    assert "scanned or only pictures were not read: 1." in capsys.readouterr().err


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGES", "MAX_PDF_CHARACTERS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(pdf_lines, limit, 1)
    with pytest.raises(FactualityError, match="Split it"):
        read(pdf([column([LEFT])] * 2))


def test_without_pypdfium2_the_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    for name in (pdf_lines.__name__, "spacy_factuality.readers.pdf_reader"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(FactualityError, match=r"\[reports\]"):
        read(pdf([column([LEFT])]))


def test_random_damage_gives_sentences_or_a_message(read):
    rng, outcomes = random.Random(0), set()
    for _ in range(12):
        content = bytearray(pdf([column(textwrap.wrap(LEFT, 30))]))
        for at in rng.sample(range(len(content)), 4):
            content[at] = rng.randrange(256)
        try:
            outcomes.add(bool(read(bytes(content))))
        except FactualityError:
            outcomes.add("message")
    assert outcomes == {True, "message"}


def test_a_real_report(shared_data):
    passages = passages_in(shared_data / "reports" / "ct-reit-2022-esg.pdf")
    assert next(page for text, page, *_ in passages if "386 electric vehicle charging" in text) == 3
    assert not any("Glossary Appendix" in text for text, *_ in passages)
    assert find_reporter([text for text, *_ in passages]) == Reporter("CT REIT", 2022)
