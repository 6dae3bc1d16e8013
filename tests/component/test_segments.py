import random
import textwrap

import pytest
import spacy
from spacy.tokens import Doc

from spacy_factuality import FactualityError
from spacy_factuality.component.segments import Reader
from spacy_factuality.text.edits import EditedText
from spacy_factuality.text.normalising import mending

BLANK, READ = spacy.blank("en"), Reader()
KNOWN = {"approved", "cannot", "not", "well", "known", "free", "proved"}
PROSE = (
    'The well-known board didn\'t say - or so Jo Smith thinks - that "the long-term plan" failed. '
    "It may meet in May, but Sam Lee won't come."
)


def read(text, reader=READ):
    return [" ".join(s.words) for s in reader(BLANK(text), KNOWN.__contains__).segments]


@pytest.mark.parametrize(
    "marked",
    [
        "Jo left. |Sam stayed! |Did Kim?",
        "jo didnt go. |sam did",
        "Dr. Rao met J. Smith in the U.S. last year.",
        "It was not made in the U.S. |We bought it.",
        "Lee et al. found no. 5 in Fig. 2.",
        'He said, "Do not go." |She went.',
        'He did not. |"Go home," she said.',
        '"Did it work?" she asked.',
        "Well... maybe not.",
        '"I left. |She stayed." |Jo did not.',
        "He did not. |'Go home,' she said.",
        '"Go," he said. |"Now."',
        '"I came. |Did it work?" she asked.',
        "No history of MS.|Her gait is slow.",
        "? gout",
        "Hot knee, ?gout",
        "Smoker? No",
        "Neg. for mites",
        "No change\n\n|Sales rose",
        "No change\r\n\r\n|Sales rose",
        "Rust: no\n|Leaks: yes",
        "RUST: NO\n|LEAKS: YES",
        "no rust\n|leaking at the seal",
        "No rust\n|Leaking at the seal.",
        "No change in rates\n|The bank held steady.",
        "NO CHANGE\n|Rates held steady.",
        "Jo did not\nleave.",
        "There was no\nrust",
        "The board has not yet\napproved it",
        "IT WAS NEVER FULLY\nPAID",
        "No evidence of acute\nfracture",
        "no rust\n|leaking at the seal.",
        "THE SELLER HAS NOT\nINSPECTED THE PROPERTY",
        "Nobody saw\nJo leave.",
        "The panel never got to question\nJo Smith, Sam Lee or Professor\nKim.",
    ],
)
def test_boundaries(marked):
    reading = READ(BLANK(marked.replace("|", "")))
    found = [reading.text[slice(*reading.span(own))] for _, _, own in reading.segments]
    assert found == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_wrapping_changes_nothing_at_any_width(ending):
    for width in range(20, 120):
        wrapped = ending.join(textwrap.wrap(PROSE, width, break_on_hyphens=False))
        assert read(wrapped) == read(PROSE), wrapped


@pytest.mark.parametrize(
    "marks", [("- ", "- "), ("•", "•"), ("1. ", "2. "), ("(i) ", "(ii) "), ("", "")]
)
def test_an_item_is_read_with_its_lead_in(marks):
    text = "We plan to:\n{}cut waste\n{}save water\n\nSales rose.".format(*marks)
    found = [sentence.replace("• ", "") for sentence in read(text)]
    assert found == [*["We plan to : cut waste"] * 2, "We plan to : save water", "Sales rose ."]


def test_lists_nest_and_end():
    text = "We will:\n- cut:\n  - waste\n- grow\nRust: no\nDents"
    assert read(text)[2:] == ["We will : • cut : • waste", "We will : • grow", "Rust : no", "Dents"]


def test_line_breaks_can_be_fixed():
    assert read("Jo did not\nleave", Reader("split")) == ["Jo did not", "leave"]
    assert read("Rust: no\nLeaks: yes\n\nDone", Reader("join")) == ["Rust : no Leaks : yes", "Done"]
    with pytest.raises(FactualityError, match="auto, split, join"):
        Reader("wrap")


def test_lines_split_within_a_docs_own_sentences():
    words = ["Rust", ":", "no", "\n", "Leaks", ":", "yes", "indeed"]
    doc = Doc(BLANK.vocab, words, sent_starts=[i in (0, 7) for i in range(8)])
    assert [s.words[0] for s in READ(doc).segments] == ["Rust", "Leaks", "indeed"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        *((f"didn{mark}t go", "didn't go") for mark in ["‘", "ʼ", "´", "`", "′", "＇", "â€™"]),
        *((f"didn{mark}t go", "didn't go") for mark in ["&#39;", "&apos;", "&amp;#x27;"]),
        ("did\u00adn't\u200e g\u200bo", "didn't go"),
        ("did \x1b[1;31mnot\x1b[0m go", "did not go"),
        ("not&nbsp;paid", "not paid"),
        ("no rust;dents seen.the end", "no rust ; dents seen . the end"),
        ("At 37.2.Not well. NO RUST.WELL KNOWN", "At 37.2 . Not well . NO RUST . WELL KNOWN"),
        ("not ap-\nproved", "not approved"),
        ("can-\r\n  not go", "cannot go"),
        ("not ap\u00ad\nproved", "not approved"),
        ("well-\nknown", "well-known"),
    ],
)
def test_normalising(typed, plain):
    assert read(typed) == read(plain)


@pytest.mark.parametrize(
    "word", ["node.js", "U.S.A.", "Ph.D.", "AT&T", "www.no.org", "a.txt", "3.5x"]
)
def test_names_with_full_stops_stay_whole(word):
    assert read(f"not {word} now") == [f"not {word} now"]


def test_read_as_takes_whole_words_in_any_case():
    reader = Reader(read_as={"nsg": "no sign of", "n/a": "not applicable"})
    assert read("NSG rot, N/A, nsgs", reader) == ["no sign of rot , not applicable , nsgs"]


def test_an_edit_leaves_the_docs_other_tokens():
    doc = Doc(BLANK.vocab, ["Jo's", "co-op", "didn´t", "re-open"])
    assert READ(doc).words == ["Jo's", "co-op", "did", "n't", "re-open"]


def test_edited_stretches_are_read_as_in_the_whole_edited_text():
    chance = random.Random(0)
    pieces = ["Jo", "didn", "´t", "\u200b", "&nbsp;", "ap-\n", "TB.His", ",", "(", "\t", *"    "]
    for _ in range(1000):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        edited = EditedText(text, mending(text))
        tokens = [token for token in BLANK(edited.text) if not token.is_space]
        expected = [(t.text, *edited.original_span(t.idx, t.idx + len(t))) for t in tokens]
        reading = READ(BLANK(text))
        assert list(zip(reading.words, reading.starts, reading.ends, strict=True)) == expected


def test_any_text_is_tiled_and_every_word_leads_back():
    chance = random.Random(0)
    pieces = [
        "Jo",
        "no",
        "left",
        "- ",
        " ",
        "\n",
        "\r\n",
        "\f",
        "´t",
        "\u00ad",
        "•",
        ".",
        ":",
        "1. ",
    ]
    pieces += ["TB.His", "&amp;", "?", '"', "-\n", "\x1b[0m", "😀"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(15)))
        reading = READ(BLANK(text))
        assert [i for _, _, own in reading.segments for i in own] == [*range(len(reading.words))]
        assert reading.starts == sorted(reading.starts)
        for word, start, end in zip(reading.words, reading.starts, reading.ends, strict=True):
            assert 0 <= start < end <= len(text)
            if word in ("Jo", "left"):
                assert text[start:end] == word or not text[start:end].isalpha()
