import json

import pytest
from spacy import displacy

import spacy_factuality
from spacy_factuality.annotate.output import Format, write
from spacy_factuality.annotate.palette import score_colour
from spacy_factuality.annotate.records import Annotated, Event, Sentence
from spacy_factuality.readers.records import Document

TEXT = "Jo failed to leave. Sam called."
MARKUP = '<img src=x onerror="document.title=1"> & </div><script>document.title=1</script>'


@pytest.fixture
def tab(visit, factuality, tmp_path):
    assert factuality("annotate", "--text", TEXT, "--output", tmp_path / "a.html")[0] == 0
    return visit(tmp_path / "a.html")


def marked(tab):
    return tab.locator("article .fy-marked").all_inner_texts()


def test_pointing_marks_the_cues(tab):
    assert marked(tab) == []
    tab.get_by_text("leave", exact=True).hover()
    assert "failed" in marked(tab)
    tip = tab.get_by_role("status")
    assert "did not happen" in tip.inner_text() and "(-|+)" in tip.inner_text()
    tab.mouse.move(0, 0)
    assert marked(tab) == [] and not tip.is_visible()


def test_tabbing_marks_the_cues(tab):
    for _ in ("the filter", "failed", "leave"):
        tab.keyboard.press("Tab")
    assert tab.locator(":focus").inner_text() == "leave" and "failed" in marked(tab)


def test_an_events_kind_and_source(visit, tmp_path):
    text = "Dr <b>Lee’s warning: Jo may fall."
    events = [
        Event(12, 19, 3.0, "factual", None),
        Event(28, 32, 0.1, "uncertain", None, "possible", (0, 19)),
    ]
    results = [Annotated(Document(text), [Sentence(0, len(text), events)])]
    for form in (Format.html, Format.table, Format.csv, Format.jsonl):
        write(results, form, tmp_path / f"a.{form}", explain=False)
    source = text[:19]
    assert f"kind: possible; source: {source}\n" in (tmp_path / "a.table").read_text("utf-8")
    header, first, second = (tmp_path / "a.csv").read_text("utf-8").splitlines()
    assert header.endswith(",event_kind,event_source") and first.endswith(",,")
    assert second.endswith(f",possible,{source}")
    event = json.loads((tmp_path / "a.jsonl").read_bytes())["events"][1]
    assert (event["kind"], event["source"]) == ("possible", {"text": source, "start": 0, "end": 19})
    tab = visit(tmp_path / "a.html")
    tab.get_by_text("fall", exact=True).hover()
    assert tab.get_by_role("status").inner_text() == f"+0.1 uncertain: possible\nsource: {source}"
    assert "".join(tab.locator("article .fy-source").all_inner_texts()) == source


def test_the_filter(tab):
    tab.get_by_role("checkbox").check()
    assert tab.locator("article").inner_text().strip() == "Jo failed to leave."
    tab.keyboard.press("Tab")
    assert tab.locator(":focus").inner_text() == "leave"
    tab.get_by_role("checkbox").uncheck()
    assert tab.locator("article").inner_text() == TEXT


def test_colours_follow_the_legend(tab):
    def is_blue(locator):
        colour = locator.evaluate("e => getComputedStyle(e).backgroundColor")
        red, _, blue = map(int, colour[4:-1].split(","))
        return blue > red

    words = ("leave", "-3 did not happen", "called", "+3 happened")
    assert [is_blue(tab.get_by_text(w, exact=True)) for w in words] == [False, False, True, True]
    assert score_colour(0) == "#dddddd" and score_colour(-3) == "#e69f00"


def test_markup_stays_text(visit, factuality, tmp_path):
    source = tmp_path / "a&lt;.tsv"
    source.write_text(f"text\t<i>who\nJo failed to leave {MARKUP}\t{MARKUP}\n")
    factuality("annotate", source, "--output", tmp_path / "a.html")
    tab = visit(tmp_path / "a.html")
    assert tab.locator(".fy-text").inner_text() == f"Jo failed to leave {MARKUP}"
    assert tab.locator("h2").text_content() == f"{source}, line 2 <i>who: {MARKUP}"
    assert tab.locator("img, i").count() == 0


def test_two_views_share_a_notebook(visit, nlp, tmp_path):
    views = [spacy_factuality.view(nlp, docs) for docs in (nlp(TEXT), ["Sam called.", TEXT])]
    (tmp_path / "cells.html").write_text("".join(view._repr_html_() for view in views))
    tab = visit(tmp_path / "cells.html")
    first, second = tab.locator(".fy-view").all()
    second.get_by_text("leave", exact=True).hover()
    assert marked(first) == [] and "failed" in marked(second)
    second.get_by_role("checkbox").check()
    assert "Sam" in first.inner_text() and "Sam" not in second.inner_text()


def test_a_saved_view_is_the_commands_page(nlp, factuality, tmp_path):
    spacy_factuality.view(nlp, TEXT).save(tmp_path / "a.html")
    printed = factuality("annotate", "--text", TEXT, "--format", "html")[1]
    assert (tmp_path / "a.html").read_text("utf-8") == printed


def test_displacy_renders_the_spans(nlp):
    html = displacy.render(nlp(TEXT), style="span", options={"spans_key": "factuality"})
    assert html.count("nonfactual") == 1 and html.count("factual") == 3
