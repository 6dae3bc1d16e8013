import csv
import json

import pytest

from spacy_factuality.claims.records import (
    Evidence,
    Finding,
    Judgement,
    MethodName,
    Passage,
    Verdict,
)
from spacy_factuality.claims.writing.output import Format, write
from spacy_factuality.claims.writing.page import short_names
from spacy_factuality.readers.records import Failure

MARKUP = '"><img src=x onerror="document.title=1"> & </td><script>document.title=1</script>'
VERDICTS = list(Verdict)


def finding(file, claim, verdict, *passages):
    evidence = [Evidence(passage, Judgement(verdict, 0.9, (0, 2))) for passage in passages]
    return Finding(file, claim, verdict, MethodName.factuality, evidence)


def findings_for(reports, claims):
    return [
        finding(
            f"reports/firm {report}/2023.pdf",
            f"Claim {claim}",
            VERDICTS[(report + claim) % 4],
            Passage(f"We said {claim} in {report}.", claim + 1, "Our goals"),
        )
        for report in range(reports)
        for claim in range(claims)
    ]


@pytest.fixture
def show(visit, tmp_path):
    def open_page(findings, failures=(), width=1280):
        write(findings, Format.html, tmp_path / "page.html", failures)
        tab = visit(tmp_path / "page.html")
        tab.set_viewport_size({"width": width, "height": 720})
        return tab

    return open_page


def is_in_view(locator):
    """On the screen, and under nothing."""
    return locator.evaluate("""element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def test_csv_has_the_best_evidence_and_no_formula(tmp_path):
    best, second = Passage('-CO₂ fell, "a lot"\r\nin Köln', 7), Passage("Another.", 9)
    findings = [
        finding("@a.pdf", "=1+1", Verdict.supported, best, second),
        finding("b.txt", "Waste fell", Verdict.not_yet, Passage("We aim to.")),
        finding("b.txt", "Water fell", Verdict.not_found),
    ]
    write(findings, Format.csv, tmp_path / "a.csv")
    with open(tmp_path / "a.csv", encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["\ufefffile", "claim", "verdict", "page", "evidence"],
            ["'@a.pdf", "'=1+1", "supported", "7", f"'{best.text}"],
            ["b.txt", "Waste fell", "not_yet", "", "We aim to."],
            ["b.txt", "Water fell", "not_found", "", ""],
        ]


def test_piped_csv_has_no_byte_order_mark(capsys):
    write(findings_for(1, 1), Format.csv, None)
    assert capsys.readouterr().out.startswith("file,claim,")


def test_jsonl_has_the_heading(tmp_path):
    passages = Passage("We cut waste.", 1, "Waste"), Passage("We did.")
    write([finding("a", "Waste fell", Verdict.supported, *passages)], Format.jsonl, tmp_path / "a")
    evidence = json.loads((tmp_path / "a").read_bytes())["evidence"]
    assert [each["heading"] for each in evidence] == ["Waste", None]


def test_a_near_miss_with_no_reason_is_not_called_a_contradiction(capsys):
    write([finding("a", "Waste fell", Verdict.not_found, Passage("We did."))], Format.table, None)
    assert 'does not say ("We"): We did.' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["x/a.pdf", "y/b.pdf"], ["a.pdf", "b.pdf"]),
        (["in/x/a.pdf", "in/y/a.pdf", "in/z/b.pdf"], ["x/a.pdf", "y/a.pdf", "z/b.pdf"]),
        (["/x/a.pdf", "x/a.pdf", "a.pdf"], ["/x/a.pdf", "x/a.pdf", "a.pdf"]),
    ],
)
def test_short_names_tell_reports_apart(files, names):
    assert short_names(files) == names


def test_one_report_has_its_verdicts_in_words_and_each_claim_once(show):
    tab = show(findings_for(1, 4) * 2)
    assert tab.get_by_role("columnheader").all_inner_texts() == ["Claim", "2023.pdf"]
    assert tab.get_by_role("rowheader").all_inner_texts() == [f"Claim {n}" for n in range(4)]
    words = tab.locator("td .word")
    assert words.all_inner_texts() == ["supported", "contradicted", "not yet", "not found"]
    assert words.first.bounding_box()["width"] > 40


@pytest.mark.parametrize("width", [1280, 360])
def test_a_big_grid_leads_to_the_evidence_and_back(show, width):
    tab = show(findings_for(20, 50), width=width)
    assert is_in_view(tab.locator("td").first)
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    row = tab.locator("tbody tr").nth(41)
    cell = row.locator("td").nth(17)
    cell.get_by_role("link", name="not yet", exact=True).click()
    evidence = tab.locator(":target")
    assert is_in_view(evidence.locator("blockquote"))
    for text in ("not yet", "Claim 41", "firm 17/2023.pdf", "Page 42", "Our goals", "41 in 17."):
        assert text in evidence.inner_text()
    evidence.get_by_role("link", name="Back to the grid").click()
    column = tab.locator("thead th", has_text="firm 17/2023.pdf")
    assert all(map(is_in_view, (cell, row.locator("th"), column)))
    assert cell.locator(":focus").count() == 1


def test_a_compact_grid_needs_no_colour(show):
    signs = show(findings_for(7, 4)).locator("tbody tr").first.locator(".sign")
    assert len(set(signs.all_inner_texts())) == 4 and is_in_view(signs.first.locator(".."))


def test_the_keyboard_alone(show):
    tab = show(findings_for(20, 30), width=360)

    def press(*keys):
        for key in keys:
            tab.keyboard.press(key)
        return tab.locator(":focus")

    press("Tab", "ArrowLeft", *["ArrowDown"] * 12, *["ArrowRight"] * 8)
    assert is_in_view(press(*["ArrowUp"] * 10, *["ArrowLeft"] * 7))
    press("Enter")
    assert "We said 2 in 1." in tab.locator(":target").inner_text()
    assert is_in_view(press("Tab", "Enter")) and press().get_attribute("id") == "cell-2-3"
    press(*["ArrowUp"] * 4, "Enter")
    assert tab.locator(":target h2").inner_text() == "reports/firm 1/2023.pdf"
    assert is_in_view(press("Escape")) and press().inner_text() == "firm 1/2023.pdf"
    assert press("Tab").inner_text() == "Back to the grid"  # and not the next cell


def test_print_cuts_nothing_off(show):
    tab = show(findings_for(20, 50), width=1000)
    tab.emulate_media(media="print")
    grid, table = (tab.locator(name).bounding_box() for name in (".grid", "table"))
    assert grid["height"] >= table["height"] > 720 and table["width"] <= 1000
    assert tab.get_by_role("link", name="Back to the grid").count() == 0


def test_the_command_lists_what_it_could_not_read(factuality, visit, tmp_path):
    (tmp_path / "a.txt").write_text("We cut waste.")
    (tmp_path / "b.txt").touch()
    options = ("--claim=Waste fell", "--method=factuality", "--output", tmp_path / "a.html")
    assert factuality("check", tmp_path, *options)[0] == 1
    tab = visit(tmp_path / "a.html")
    tab.get_by_role("link", name="1 other could not be read").click()
    listed = tab.locator(":target li")
    assert listed.inner_text() == f"{tmp_path / 'b.txt'}: This file holds no text."
    assert is_in_view(listed)
    tab.locator(":target").get_by_role("link").click()
    assert tab.locator("td :focus").count() == 1


def test_markup_stays_text(show):
    found = finding(MARKUP, MARKUP, Verdict.supported, Passage(MARKUP, 1, MARKUP))
    tab = show([found], [Failure(MARKUP, None, MARKUP)])
    for place in ("tbody th", "#report-1 h2", "h3 bdi", ".heading", "blockquote p:last-child"):
        assert tab.locator(place).inner_text() == MARKUP
    assert tab.locator("#unread li").inner_text() == f"{MARKUP}: {MARKUP}"
    assert tab.locator("img").count() == 0 and tab.title() == "Does the report say so?"
