"""The packaged judges and factuality model, on reports that are written here."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_factuality.claims import checker
from spacy_factuality.claims.checker import Checker
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.rows import restated
from spacy_factuality.claims.matching.vocabulary import vocabulary
from spacy_factuality.claims.pretrained import Unavailable
from spacy_factuality.claims.records import DEFAULT_NLI_MODEL, Cell, MethodName, Passage
from spacy_factuality.claims.reporter import Reporter

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
ACME = Reporter("Acme Mills Ltd", 2022)
# Claim | sentence | reason or "supported" | cue
CASES = """
Emissions are reduced | Our carbon footprint shrank. | supported | shrank
Emissions are reduced | Acme's emissions were 5 Mt, against 6 Mt. | supported | 5 Mt
Emissions are reduced | We cut emissions and aim to cut waste. | supported | cut
Emissions are reduced | We aim to cut waste and reduce emissions. | open | aim
Emissions are reduced | Emissions will be reduced. | open | will
Emissions are reduced | We failed to reduce emissions. | not_done | failed
Emissions are reduced | We neglected to reduce emissions. | not_done | neglected
Emissions are reduced | Waste fell, but emissions rose. | opposite | rose
Emissions are reduced | Our suppliers reduced emissions. | other_party | suppliers
Emissions are reduced | Tolmark reduced its emissions. | other_party | Tolmark
Emissions are reduced | We reduced water use. | nothing |
Scope 3 emissions fell | Scope 1 emissions fell. | only_named |
Tolmark reduced emissions | We reduced emissions. | only_named |
Acme Mills cut waste | We cut waste. | supported | cut
Waste fell by 30% | Waste fell by 29.8%. | supported | fell
Waste fell by 25% | Waste fell from 400 to 300 tonnes. | supported | fell
We halved waste | We cut waste by 18%. | other_number | 18%
Waste fell by 20% | Waste fell. | no_number |
Waste fell in 2022 | Waste fell. | supported | fell
Waste fell in 2021 | Waste fell. | no_year |
Waste fell in 2019 | In 2020 waste was lower than in 2019. | other_year | 2020
Safety improved | Injuries fell. | supported | fell
Emissions are reduced | We met our goal to cut emissions. | supported | cut
We installed solar panels | We fitted photovoltaic modules. | supported | fitted
There were no fatalities | No deaths occurred. | supported | deaths
We plan to cut waste | We aim to reduce waste. | supported | aim
We cut waste by 20% in 2022 | In 2022 our waste fell by a fifth. | supported | fell
We cut waste by 20% in 2022 | We failed to cut waste in 2022. | not_done | failed
We cut waste by 20% in 2022 | Waste rose in 2022. | opposite | rose
We cut waste by 20% in 2022 | We cut waste by 8% in 2022. | other_number | 8%
We cut waste by 20% in 2022 | We aim to cut waste by 20%. | open | aim
We cut waste by 20% in 2022 | We cut waste by 20% in 2019. | other_year | 2019
We cut waste by 20% in 2022 | Our suppliers cut waste by 20% in 2022. | other_party | suppliers
"""
CELLS = Cell("2022", "23.3"), Cell("2021", "22.7"), Cell("2020", "25.0")
ROW = Passage(
    "Scope 1 (Mt): 2022: 23.3; 2021: 22.7; 2020: 25.0", 7, "Emissions", "Scope 1 (Mt)", CELLS
)
FILLER = [Passage(f"Our {thing} opened in May.", 1) for thing in ("canteen", "library", "gym")]


@pytest.fixture(scope="module")
def by_words():
    return Checker(MethodName.factuality)


def finding(check, claim, *passages, reporter=ACME):
    passages = [Passage(each) if isinstance(each, str) else each for each in passages]
    return check.check(passages, [claim], reporter)[0]


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_what_a_sentence_says_of_a_claim(by_words, case):
    claim, sentence, *expected = map(str.strip, case.split("|"))
    found = ["nothing", ""]
    for evidence in finding(by_words, claim, sentence).evidence:
        reason = evidence.judgement.reason
        found = [reason.name if reason else "supported", evidence.cue or ""]
    assert found == expected


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Scope 1 emissions were 22.7 million tonnes in 2021", "supported"),
        ("Scope 1 emissions were 22.7 million tonnes in 2022", "contradicted"),
        ("Scope 1 emissions were 22.7 thousand tonnes in 2021", "contradicted"),
        ("Scope 1 emissions were 22.7 million tonnes in 2015", "not_found"),
        ("Scope 1 emissions fell in 2022", "contradicted"),
        ("Scope 1 emissions were lower in 2022 than in 2020", "supported"),
    ],
)
def test_a_row_is_read_at_the_claims_year(by_words, claim, verdict):
    found = finding(by_words, claim, *FILLER, ROW)
    assert (found.verdict, found.evidence[0].passage) == (verdict, ROW)


def test_a_row_is_read_in_the_claims_column():
    cells = Cell("Equity 2022", "5"), Cell("Managed 2022", "6"), Cell("Managed 2021", "n/a")
    row = Passage("", label="Spend ($m)", cells=cells)
    assert restated(row, Claim("Managed spend", [], ACME)) == "Spend Managed was 6 $m in 2022."


def test_a_heading_gives_the_year(by_words):
    passage = Passage("We installed solar panels.", 3, "Progress in 2020")
    claims = (f"We installed solar panels in {year}" for year in (2020, 2019))
    assert [finding(by_words, c, passage).verdict for c in claims] == ["supported", "not_found"]


def test_sums_may_be_in_thousands(by_words):
    texts = "Revenue was $9.5 million", "Our revenue was $9,518."
    assert finding(by_words, *texts).verdict != "supported"
    assert (
        finding(by_words, *texts, reporter=Reporter(counts_in_thousands=True)).verdict
        == "supported"
    )


def test_with_no_company_known_the_claims_doer_is_the_company(by_words):
    verdicts = [
        finding(
            by_words, "Norvik cut waste", f"{subject} reduced waste.", reporter=Reporter()
        ).verdict
        for subject in ("We", "Norvik", "Tolmark")
    ]
    assert verdicts == ["supported", "supported", "not_found"]


@quick
@given(stated=st.integers(1, 999), claimed=st.integers(1, 999))
def test_only_the_stated_figure_is_supported(by_words, stated, claimed):
    found = finding(by_words, f"Waste fell by {claimed}%", f"We cut waste by {stated}%.")
    assert found.verdict == ("supported" if stated == claimed else "contradicted")


LISTED = sorted({entry.rstrip("!") for entries in vocabulary().lists.values() for entry in entries})
WORDS = st.sampled_from([*LISTED, *["Acme", "waste", "0", "5%", "2020", ",", "to", "Jo", "İ"] * 40])
JUMBLE = st.lists(WORDS | st.text(max_size=3), max_size=10).map(" ".join)


@quick
@given(claim=JUMBLE, before=JUMBLE, after=JUMBLE)
def test_any_words_give_evidence_within_bounds(by_words, claim, before, after):
    cells = Cell(before, after), Cell("2020", "5")
    row = Passage(f"{claim}: {before}: {after}; 2020: 5", label=claim, cells=cells)
    for passage, judgement in finding(by_words, claim, f"{before} {claim} {after}.", row).evidence:
        assert 0 <= judgement.score <= 1
        assert judgement.cue is None or 0 <= judgement.cue[0] < judgement.cue[1] <= len(
            passage.text
        )


class Credulous:
    """An NLI model that finds anything entailed."""

    def __init__(self, name):
        self.pairs = []

    def predict(self, pairs):
        self.pairs += pairs
        return np.array([[0.99, 0.0]] * len(pairs))


class Skips:
    """Retrieval models that know only that a skip holds waste."""

    def __init__(self):
        self.embedded = []

    def embed(self, texts):
        self.embedded += texts
        return np.eye(2)[[int(bool(re.search("skips|aste", text))) for text in texts]]

    def rerank(self, pairs):
        return np.array([8.0 if re.search("skips|aste", text) else -10.0 for _, text in pairs])


@pytest.fixture
def combined(monkeypatch):
    monkeypatch.setattr(checker, "NliModel", Credulous)
    monkeypatch.setattr(checker, "Retrievers", Skips)
    return Checker()


@pytest.mark.parametrize(
    "sentence",
    [
        "We cut waste by 8% in 2022.",
        "We cut waste by 20% in 2019.",
        "We failed to cut waste by 20% in 2022.",
        "Tolmark cut waste by 20% in 2022.",
    ],
)
def test_no_nli_model_overrules_a_figure_a_year_a_denial_or_a_doer(combined, sentence):
    claim = "We cut waste by 20% in 2022"
    assert finding(combined, claim, "We cut waste by a fifth.").verdict == "supported"
    assert finding(combined, claim, sentence).verdict != "supported"


def test_a_passage_is_found_by_meaning_and_a_report_is_embedded_once(combined):
    report = [Passage(f"Canteen {n} opened.", n) for n in range(40)]
    report.append(Passage("Our skips were emptier.", 41))
    findings = combined.check(report, ["Waste fell", "Waste shrank"], ACME)
    assert [each.evidence[0].passage.page for each in findings] == [41, 41]
    assert combined._retrievers.embedded.count(report[0].text) == 1


def test_the_nli_model_is_spared_a_bound(combined):
    finding(combined, "Waste fell by over 10%", "Waste fell by a fifth.")
    assert combined._nli.pairs == [("Waste fell by a fifth.",) * 2]


def test_the_sentence_before_is_read_only_with_one_that_goes_on_from_it(combined):
    texts = "Our waste is sorted.", "It fell.", "Waste is costly.", "We aim to save water."
    finding(combined, "Waste fell", *texts)
    premises = {premise for premise, _ in combined._nli.pairs}
    assert premises == {*texts} - {"It fell."} | {"Our waste is sorted. It fell."}


def test_the_nli_model_is_spared_years_and_units(combined):
    finding(combined, "Acme's waste was 0.5 Mt in FY22", "Waste was 500,000 tonnes.")
    assert combined._nli.pairs == [("Waste was 500,000 tonnes.", "Our waste was 500,000 tonnes.")]


def test_offline_the_first_releases_model_is_enough(monkeypatch, capsys):
    def only_the_small_one(name=DEFAULT_NLI_MODEL):
        if name != "cross-encoder/nli-deberta-v3-xsmall":
            raise Unavailable("Offline.")
        return Credulous(name)

    monkeypatch.setattr(checker, "NliModel", only_the_small_one)
    monkeypatch.setattr(checker, "Retrievers", only_the_small_one)
    found = finding(Checker(MethodName.combined), "Waste fell", "We cut waste.")
    assert (found.method, found.verdict) == ("combined", "supported")
    assert "words alone" in capsys.readouterr().err
