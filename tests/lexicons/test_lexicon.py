import doctest
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import lexicons
from lexicons import Lexicon, LexiconError
from lexicons.records import MINED, PUBLISHED, Agreement
from lexicons.storage import LEXICON_FILE, read_table, serialize


@pytest.fixture
def lexicon():
    return lexicons.load()


@pytest.mark.parametrize(
    ("verb", "frame", "signature", "weak", "source"),
    [
        ("manage", "to", "+|-", False, "nairn-2006"),
        ("Failed", "to", "-|+", False, "nairn-2006"),
        ("forget", "to", "-|+", False, "nairn-2006"),
        ("forget", "that", "+|+", False, "project-factives:model-written"),
        ("refuse", "to", "-|o", False, "nairn-2006"),
        ("persuade", "np to", "+|-", True, "nairn-2006"),
        ("hope", "to", "o|o", False, "ross-pavlick-2019"),
        ("take the trouble", "to", "+|-", False, "karttunen-2012"),
        ("missed a chance", "to", "-|o", False, "karttunen-2012"),
        ("use the money", "to", "+|o", False, "karttunen-2012:corrected"),
        # Ross and Pavlick have "o|o" for these two, and rank last.
        ("happen", "to", "+|-", False, "project:model-written"),
        ("mean", "to", "o|+", False, "nairn-2006"),
    ],
)
def test_signature(lexicon, verb, frame, signature, weak, source):
    entry = lexicon.signature(verb, frame)
    assert (entry.signature, entry.weak, entry.source) == (signature, weak, source)


def test_unknown_words(lexicon):
    assert lexicon.signature("manage", "that") is None
    assert lexicon.signature("", "to") is None
    assert lexicon.lemma("table") is None
    assert lexicon.tense_agreement("table") is None
    with pytest.raises(KeyError, match="'forgot' is not the base form"):
        lexicon.forms("forgot")


def test_there_are_at_least_95_factives():
    assert len({row["verb"] for row in read_table("factives.tsv") if row["weak"] == "no"}) >= 95


@pytest.mark.parametrize(
    "forms",
    [
        "forget/forgets/forgot/forgotten/forgetting",
        "address/addresses/addressed/addressed/addressing",
        "bear/bears/bore/borne/bearing",
        "curse/curses/cursed/cursed/cursing",
        "escape/escapes/escaped/escaped/escaping",
        "flatter/flatters/flattered/flattered/flattering",
        "quote/quotes/quoted/quoted/quoting",
        "sing/sings/sang/sung/singing",
        "spot/spots/spotted/spotted/spotting",
        "find out/finds out/found out/found out/finding out",
    ],
)
def test_forms(lexicon, forms):
    row = lexicon.forms(forms.split("/")[0])
    assert "/".join([row.base, row.third, row.past, row.participle, row.gerund]) == forms


def test_every_form_leads_back_to_its_lemma(lexicon):
    assert len(set(lexicon.verbs)) == 1007
    strays = {
        word
        for verb in lexicon.verbs
        for word in lexicon.forms(verb).spellings()
        if lexicon.lemma(word.upper()) != verb
    }
    assert strays == {"bore"}  # the past of "bear", and a lemma itself
    assert [lexicon.lemma(w) for w in ("learnt", "realised", "were")] == ["learn", "realize", "be"]


def test_a_mined_score_needs_enough_matches_and_then_outranks_a_published_one(lexicon):
    mined = [
        Agreement("hope", MINED, 0.2, 5, 1),
        Agreement("manage", MINED, 0.0, 4, 0),
        Agreement("yearn", MINED, 0.0, 4, 0),
    ]
    changed = lexicon.with_mined(mined, min_matches=5, mining={})
    assert changed.tense_agreement("Hoping") == 0.2
    assert changed.tense_agreement("managed") == 0.97
    assert changed.tense_agreement("yearn") is None
    assert sum(row.source == PUBLISHED for row in changed.agreements) == 15


def test_a_stored_copy_is_complete(lexicon, tmp_path):
    (tmp_path / LEXICON_FILE).write_bytes(serialize(lexicon))
    copy = lexicons.load(tmp_path)
    assert copy.to_dict() == lexicon.to_dict() == json.loads(serialize(lexicon))
    assert copy.forms("learn") == lexicon.forms("learn")
    words = ["She", "came", "to", "realise", "they", "made", "the", "dog", "eat"]
    assert copy.match(words) == lexicon.match(words) != {}


def test_a_stored_copy_takes_nothing_from_the_package(lexicon):
    bare = Lexicon.from_dict(lexicon.to_dict() | {"entries": [], "agreements": []})
    assert bare.match(["managed", "to", "go"]) == {}
    assert bare.tense_agreement("manage") is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "format 99.*upgrade"),
        ({"format_version": None}, "no format version"),
        ({"entries": [["fail", "to", "yes", False, "x"]]}, "malformed signature"),
        ({"entries": [["fail", "at", "-|+", False, "x"]]}, "unknown frame"),
        ({"forms": [["fail"]]}, "damaged"),
        ({"agreements": [["fail", "mined", 7]]}, "outside 0 to 1"),
        ({"verbs": None}, "damaged"),
    ],
)
def test_bad_content_is_named(lexicon, tmp_path, change, message):
    (tmp_path / LEXICON_FILE).write_text(json.dumps(lexicon.to_dict() | change))
    with pytest.raises(LexiconError, match=message):
        lexicons.load(tmp_path)


@pytest.mark.parametrize("content", [b"", b'{"format_ver', b"[]", b"\xff\x00\x01"])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / LEXICON_FILE).write_bytes(content)
    with pytest.raises(LexiconError, match=r"damaged.*build it again"):
        lexicons.load(tmp_path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(LexiconError, match="nowhere is not a lexicon folder"):
        lexicons.load(tmp_path / "nowhere")


def test_it_works_from_a_zip_with_the_standard_library_alone(tmp_path):
    package = Path(lexicons.__file__).parent
    with zipfile.ZipFile(tmp_path / "code.zip", "w") as archive:
        for file in [*package.glob("*.py"), *package.glob("data/*")]:
            archive.write(file, file.relative_to(package.parent))
    code = (
        "import sys; sys.path.insert(0, 'code.zip'); import lexicons;"
        "print(lexicons.load().signature('fail', 'to').signature, lexicons.__file__)"
    )
    printed = subprocess.check_output([sys.executable, "-IS", "-c", code], cwd=tmp_path, text=True)
    assert printed.startswith("-|+ code.zip")


def test_the_manuals_example():
    manual = Path(__file__).resolve().parents[2] / "docs" / "lexicons.md"
    outcome = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed
