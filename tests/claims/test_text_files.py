import pytest

from spacy_factuality import FactualityError
from spacy_factuality.claims.reading import report
from spacy_factuality.claims.reading.claim_list import read_claims, tidy_claims

CLAIMS = ["Emissions fell", "We cut waste, water and energy use"]


def read_report(path):
    passages = report.read_report(report.report_inputs([path]).read(path), str(path))
    return [passage[:2] for passage in passages]


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_wrapped_text_keeps_its_own_quotes(saved, encoding):
    text = "Acme’s mills re-\r\nduced their\r\nwaste. We aim to:\r\n1. save water\r\n2. dig"
    assert read_report(saved("report.txt", text, encoding)) == [
        ("Acme’s mills reduced their waste.", None),
        ("We aim to:", None),
        ("We aim to: save water", None),
        ("We aim to: dig", None),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no text"),
        ("PK\x03\x04", "Word"),
        ("ab " * 50, "Split"),
    ],
)
def test_a_report_that_cannot_be_read(saved, monkeypatch, text, cause):
    monkeypatch.setattr(report, "MAX_REPORT_CHARACTERS", 100)
    with pytest.raises(FactualityError, match=cause):
        read_report(saved("report.txt", text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claims.txt", "# To check\n{}\n\n{}\n"),
        ("claims", "1. {}\r\n2. {}"),
        ("claims.md", "# To check\n- {}\n- {}"),
        ("claims.csv", '{}\n"{}"\n'),
        ("claims.csv", "{}\n{}\n"),
        ("claims.csv", "Air;{}\nLand;{}\n"),
        ("claims.json", '{{"claims": ["{}", "{}"]}}'),
        ("claims.csv", 'Claims\n{}\n"{}"\n'),
        ("claims.csv", "note;Claim\nask the board about it;{}\nsee last year's report;{}\n"),
        ("claims.jsonl", '{{"claim": "{}"}}\n{{"claim": "{}"}}\n'),
    ],
)
def test_lists_of_claims(saved, name, text):
    assert read_claims(saved(name, text.format(*CLAIMS))) == CLAIMS


def test_a_claim_is_cut_at_neither_a_comma_nor_a_line_break(saved):
    claims = ["Emissions fell by 1,000 tonnes", "Waste fell by 2,000 tonnes"]
    for count in (1, 2):
        assert read_claims(saved("claims.csv", "\n".join(claims[:count]))) == claims[:count]
    assert read_claims(saved("claims.json", '[{"claim": "Waste\\nfell"}]')) == ["Waste\nfell"]


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_report_with_markup(saved, name):
    path = saved(name, "<p>We aim to:</p><ul><li><b>cut</b> waste</li></ul>")
    assert [text for text, _ in read_report(path)] == ["We aim to:", "We aim to: cut waste"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("claims.txt", "\n", "holds no claims"),
        ("claims.csv", "a,b\nwe cut our waste,we cut our costs\n", "Name it 'claim'"),
        ("claims.jsonl", '{"claim": "Waste fell"}\n{"claim\n', "line 2"),
    ],
)
def test_a_bad_list_of_claims(saved, name, text, cause):
    with pytest.raises(FactualityError, match=cause):
        read_claims(saved(name, text))


@pytest.mark.parametrize("claims", [[], [" "], ["12%"], ["a" * 501], ["Waste fell"] * 1001])
def test_claims_out_of_bounds(claims):
    with pytest.raises(FactualityError, match=r"[Cc]laim"):
        tidy_claims(claims)
