import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.sample_pdf import column, pdf

REPORT = "We cut waste last year. We will close the mill by 2030. We aim to reuse water."
MARKUP = 'We will ban <img src=x onerror="document.title=1"> & [bold]tags[/bold] by 2027.'


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    Path("reports").mkdir()
    Path("reports/a.txt").write_text(REPORT)
    Path("reports/b.txt").write_text("We cut waste.")


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_jsonl_has_a_line_for_each_commitment(factuality):
    Path("c.pdf").write_bytes(pdf([column(["Welcome."]), column(["We will sell it in FY26."])]))
    status, output, errors = factuality("commitments", "reports", "c.pdf", "--format=jsonl")
    assert (status, errors) == (0, "")
    assert list(records(output)[0]) == ["file", "page", "text", "cue", "kind", "deadline"]
    assert [tuple(record.values()) for record in records(output)] == [
        ("reports/a.txt", None, "We will close the mill by 2030.", "will", "future", 2030),
        ("reports/a.txt", None, "We aim to reuse water.", "aim to", "intended", None),
        ("c.pdf", 2, "We will sell it in FY26.", "will", "future", 2026),
    ]


def test_csv_holds_no_formula(factuality):
    Path("=a.txt").write_text("We will open a café by 2030.", "utf-8")
    assert factuality("commitments", "=a.txt", "--output", "out.csv")[0] == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["file", "page", "text", "cue", "kind", "deadline"],
            ["'=a.txt", "", "We will open a café by 2030.", "will", "future", "2030"],
        ]


def test_the_table_shows_text_as_text_and_names_an_empty_report(factuality):
    Path("reports/c.txt").write_text("We will ban [bold]tags[/bold] by 2027.")
    status, output, _ = factuality("commitments", "reports")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0 and lines[0] == "reports/a.txt (2 commitments)"
    assert "reports/b.txt (no commitments)" in lines
    assert "2027 future will We will ban [bold]tags[/bold] by 2027." in lines


def test_company_and_encoding(factuality):
    text = "We make soap. Société Bleue plans to buy a mill. Borax plans to sell one."
    Path("mac.txt").write_bytes(text.encode("mac_roman"))
    flags = ["--encoding=mac_roman", "--company=Société Bleue", "--format=jsonl"]
    output = factuality("commitments", "mac.txt", *flags)[1]
    assert [record["text"] for record in records(output)] == ["Société Bleue plans to buy a mill."]


def test_a_bad_file_does_not_stop_the_rest(factuality):
    Path("bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    status, output, errors = factuality("commitments", "bad.pdf", "reports", "--format=jsonl")
    assert (status, len(records(output))) == (1, 2) and "bad.pdf" in errors


def test_a_failed_run_leaves_the_output_and_the_inputs_alone(factuality):
    Path("empty.txt").write_text("")
    Path("out.csv").write_text("kept")
    assert factuality("commitments", "empty.txt", "--output", "out.csv")[0] == 1
    status, _, errors = factuality("commitments", "reports/a.txt", "--output", "reports/a.txt")
    assert status == 1 and "also an input" in errors
    assert (Path("out.csv").read_text(), Path("reports/a.txt").read_text()) == ("kept", REPORT)


@pytest.mark.parametrize("ending", ["txt", "jsonl", "csv", "html"])
def test_earlier_results_in_the_folder_are_no_report(factuality, ending):
    output = Path(f"reports/out.{ending}")
    assert factuality("commitments", "reports", "--output", output)[0] == 0
    first = output.read_bytes()
    assert factuality("commitments", "reports", "--output", output)[0] == 0
    assert output.read_bytes() == first


def test_it_needs_no_torch_and_no_hub():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'huggingface_hub',"
        " 'pypdfium2'])); from spacy_factuality.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "commitments", "-", "--format=jsonl"]
    done = subprocess.run(command, input=REPORT, capture_output=True, text=True, check=True)
    assert [record["deadline"] for record in records(done.stdout)] == [2030, None]


def test_the_page_leads_from_a_year_to_its_commitments(factuality, visit, tmp_path):
    Path("reports/a.txt").write_text("We plan to hire more staff.\n\n" * 30 + f"{REPORT} {MARKUP}")
    Path("reports/bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    assert factuality("commitments", "reports", "--output", "out.html")[0] == 1
    tab = visit(tmp_path / "out.html")
    assert tab.locator("a.year").all_inner_texts() == ["2027: 1", "2030: 1", "No deadline: 31"]
    rows = tab.locator("tbody tr").all_inner_texts()
    assert "None found" in rows[1] and "bad.pdf" in rows[2] and "Could not be read" in rows[2]
    tab.get_by_role("link", name="2030: 1").click()
    quote = tab.locator(":target + blockquote")
    assert "close the mill" in quote.inner_text() and quote.locator("mark").inner_text() == "will"
    assert 0 <= quote.bounding_box()["y"] < 100
    assert tab.locator("img").count() == 0 and tab.title() != "1"
    tab.set_viewport_size({"width": 360, "height": 640})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
