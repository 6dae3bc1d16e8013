import json
import sys
from pathlib import Path

import httpx
import huggingface_hub.constants
import pytest

from benchmarks.sample_pdf import column, pdf

REPORT = "Acme reduced its emissions by 12%. We aim to reduce water use. We failed to cut waste."
CLAIMS = ["Emissions fell", "Water use fell", "Waste fell", "We planted trees"]


@pytest.fixture(autouse=True)
def offline_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    Path("report.txt").write_text(REPORT)


@pytest.fixture
def check(factuality):
    def run(*arguments, claims=CLAIMS):
        return factuality("check", *arguments, *(f"--claim={claim}" for claim in claims))

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_verdicts_pages_and_cues_for_each_file(check):
    Path("report.pdf").write_bytes(pdf([column(["Welcome."]), column([REPORT])]))
    status, output, errors = check(
        "report.pdf", "report.txt", "--format=jsonl", "--method=factuality", "--company=Acme"
    )
    assert (status, errors) == (0, "")
    assert [
        (r["file"], r["verdict"], r["entailed"], [(e["page"], e["cue"]) for e in r["evidence"]])
        for r in records(output)
    ] == [
        row
        for file, page in (("report.pdf", 2), ("report.txt", None))
        for row in (
            (file, "supported", True, [(page, "reduced")]),
            (file, "not_yet", False, [(page, "aim")]),
            (file, "contradicted", False, [(page, "failed")]),
            (file, "not_found", False, []),
        )
    ]


def test_the_model_names_a_cue_that_no_list_has(check):
    Path("report.txt").write_text("We forgot to reduce waste.")
    output = check("report.txt", "--format=jsonl", claims=["Waste fell"])[1]
    assert [(r["verdict"], r["evidence"][0]["cue"]) for r in records(output)] == [
        ("contradicted", "forgot")
    ]


@pytest.mark.parametrize("lack", ["offline", "network", "transformers"])
def test_without_the_nli_model_the_packaged_method_runs_and_says_so(check, monkeypatch, lack):
    def refuse(*arguments, **options):
        raise httpx.ConnectError("no network")

    if lack == "network":
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(httpx, "head", refuse)
    if lack == "transformers":
        monkeypatch.setitem(sys.modules, "transformers", None)
    status, output, errors = check("report.txt", "--format=jsonl")
    assert (status, {record["method"] for record in records(output)}) == (0, {"factuality"})
    assert "Using the packaged method" in errors
    assert ("pip install" if lack == "transformers" else "offline") in errors


def test_a_method_asked_for_by_name_is_not_replaced(check):
    status, output, errors = check("report.txt", "--method=nli")
    assert (status, output) == (1, "")
    assert "--method factuality" in errors


def test_an_nli_model_is_read_by_its_own_labels(check):
    import torch
    import transformers
    from tokenizers import Tokenizer, models

    labels = {0: "NEUTRAL", 1: "CONTRADICTION", 2: "ENTAILMENT"}
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "vocab_size": 2}
    config = transformers.BertConfig(id2label=labels, num_hidden_layers=1, **sizes)
    network = transformers.BertForSequenceClassification(config)
    network.classifier.bias.data = torch.tensor([0.0, 0.0, 9.0])
    network.save_pretrained("nli")
    words = Tokenizer(models.WordLevel({"?": 0, "_": 1}, unk_token="?"))
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="_").save_pretrained(
        "nli"
    )
    output = check("report.txt", "--format=jsonl", "--nli-model=nli", claims=CLAIMS[:2])[1]
    assert [(r["method"], r["verdict"]) for r in records(output)] == [
        ("combined", "supported"),
        ("combined", "not_yet"),
    ]


def test_a_bad_file_gets_one_line_and_the_rest_are_checked(check):
    Path("scan.pdf").write_bytes(pdf([None]))
    status, output, errors = check("scan.pdf", "gone.txt", "report.txt", "--method=factuality")
    assert status == 1
    assert [line.split(": ")[1] for line in errors.splitlines()] == ["scan.pdf", "gone.txt"]
    assert 'planned or possible ("aim"): We aim to reduce water use.' in output


def test_output_is_kept_if_nothing_was_checked_or_it_is_an_input(check):
    Path("old.html").write_text("old")
    assert check("gone.txt", "--output=old.html")[0] == 1
    assert "also an input" in check("report.txt", "--output=report.txt")[2]
    assert (Path("old.html").read_text(), Path("report.txt").read_text()) == ("old", REPORT)


def test_text_stays_text(check):
    Path("<u>.txt").write_text("We aim to cut waste <script>x</script> [red] \x1b[2J.")
    claims = ["Waste fell", "<img src=x> [/bold] \x1b[2J"]
    check("<u>.txt", "--output=page.html", claims=claims)
    page, table = Path("page.html").read_text(), check("<u>.txt", claims=claims)[1]
    assert "<mark>aim</mark>" in page and "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script>x", "<img", "<u>"))
    assert "[red]" in table and "[/bold]" in table and "\x1b" not in table


@pytest.mark.parametrize("name", ["found.csv", "found.jsonl", "found.html", "found.txt"])
def test_a_folders_claims_and_earlier_results_are_not_reports(factuality, name):
    Path("claims.txt").write_text("Waste fell\n")
    command = ("check", ".", "--claims=claims.txt", "--method=factuality")
    assert factuality(*command, "--output", name)[0] == 0
    first = Path(name).read_bytes()
    status, _, errors = factuality(*command, "--output", name)
    assert (status, Path(name).read_bytes()) == (0, first)
    assert f"{name}: Skipped" in errors
    assert [r["file"] for r in records(factuality(*command, "--format=jsonl")[1])] == ["report.txt"]
    Path("report.txt").unlink()
    status, _, errors = factuality(*command)
    assert status == 1 and "no report" in errors
