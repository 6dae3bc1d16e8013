"""Each case marks its trigger with brackets and gives the expected "verb/frame", or None."""

import random

import pytest

import lexicons

CASES = [
    ("Jo [forgot] to leave .", "forget/to"),
    ("Jo [forgot] that she left .", "forget/that"),
    ("Jo [forgot] she left .", "forget/that"),
    ("Jo [forgot] the door was open .", "forget/that"),
    ("Jo [knew] the plan failed .", "know/that"),
    ("Jo [knows] it works .", "know/that"),
    ("Jo [knows] it \u2019s late .", "know/that"),
    ("Jo [forgot] the keys .", None),
    ("Jo [forgot] that .", None),
    ("Jo [knows] that man .", None),
    ("Jo [knows] whether she left .", None),
    ("Jo [managed] not to laugh .", "manage/to"),
    ("Jo [managed] to quickly upsell it .", "manage/to"),
    ("Jo [managed] to .", "manage/to"),
    ("Jo [managed] the shop .", None),
    ("Jo [failed] yet again to call .", "fail/to"),
    ("Jo [failed] \n to call .", "fail/to"),
    ("Jo [failed] . To call is hard .", None),
    ("Jo [forced] the old man to leave .", "force/np to"),
    ("Jo was n't [forced] to leave .", "force/np to"),
    ("People [forced] to leave came back .", "force/np to"),
    ("Jo [used] to smoke .", "use/to"),
    ("The key was [used] to open it .", "use/np to"),
    ("Jo was [thought] to be ill .", "think/np to"),
    ("It is [known] that Jo left .", "know/that"),
    ("Jo [came] to like it .", "come/to"),
    ("Jo [came] to London .", None),
    ("Jo [led] them to the door .", None),
    ("Jo [got] to meet him .", "get/to"),
    ("I 've [got] to leave .", "have/to"),
    ("Jo [took] the trouble to call .", "take the trouble/to"),
    ("Jo [missed] her last chance to call .", "miss the chance/to"),
    ("Jo [threw] away two chances to win .", "throw away the chance/to"),
    ("Jo [had] the presence of mind to call .", "have the presence of mind/to"),
    ("Jo [made] no attempt to call .", "make the attempt/to"),
    ("Jo [made] sure that it worked .", "make sure/that"),
    ("Jo [took] the bus to work .", None),
    ("Jo [turned] out to be right .", "turn out/to"),
    ("Jo [found] out that he left .", "find out/that"),
    ("Jo [made] him leave .", "make/np bare"),
    ("Jo was [made] to leave .", "make/np bare"),
    ("It looks [like] that was all .", None),
    ("In [fact] she left .", None),
    ("The [estimated] slope was flat .", None),
    ("It is [due] to open .", "due/to"),
    ("It was [due] to different rules .", None),
    ("Jo [made] a call .", None),
    ("Jo [had] a look .", None),
    ("Jo [helped] clean the house .", "help/bare"),
    ("Jo [stopped] smoking .", "stop/ing"),
    ("Jo [stopped] something .", None),
    ("Jo [stopped] the meeting .", None),
    ("Rain [prevented] the team from playing .", "prevent/np from"),
    ("Jo was [prevented] from playing .", "prevent/np from"),
    ("Jo [refrained] from voting .", "refrain/from"),
    ("Jo [succeeded] in leaving .", "succeed/in"),
    ("Jo [told] him that she left .", "tell/np that"),
    ("Jo [explained] to the class that she left .", "explain/that"),
    ("Jo [said] on Monday that she left .", "say/that"),
    ("Jo was [surprised] that he left .", "surprise/np that"),
    ("Jo was [unable] to leave .", "unable/to"),
    ("Jo was [glad] he left .", "glad/that"),
    ("Jo was [too] tired to leave .", "too/adj to"),
    ("It was [too] heavy for Jo to lift .", "too/adj to"),
    ("Jo [realised] that he left .", "realize/that"),
]


@pytest.mark.parametrize("recase", [str, str.upper, str.lower])
@pytest.mark.parametrize(("sentence", "expected"), CASES)
def test_frame(sentence, expected, recase):
    marked = recase(sentence).split(" ")
    index = next(i for i, word in enumerate(marked) if word.startswith("["))
    entry = lexicons.load().match([word.strip("[]") for word in marked]).get(index)
    assert (entry and f"{entry.verb}/{entry.frame}") == expected


def test_nested_triggers_are_all_found():
    found = lexicons.load().match(["Jo", "failed", "to", "remember", "to", "stop", "smoking"])
    assert {i: entry.signature for i, entry in found.items()} == {1: "-|+", 3: "+|-", 5: "-|+"}


def test_every_entry_can_be_matched():
    lexicon = lexicons.load()
    parts = {
        "np": "him",
        "adj": "tired",
        "to": "to leave",
        "that": "that she left",
        "ing": "leaving",
        "bare": "leave",
    }
    for entry in lexicon.entries:
        frame = " ".join(parts.get(part, f"{part} leaving") for part in entry.frame.split())
        assert lexicon.match(f"they {entry.verb} {frame}".split()).get(1) == entry


def test_a_string_is_refused():
    with pytest.raises(TypeError, match="split it"):
        lexicons.load().match("Jo failed to leave")


def test_random_sentences_match_alike_whatever_their_case_spacing_or_neighbours():
    lexicon = lexicons.load()
    vocabulary = [word.strip("[]") for sentence, _ in CASES for word in sentence.split()]
    vocabulary += ["", "\U0001f600", "'", "not"]
    rng = random.Random(0)
    matched = 0
    for _ in range(3000):
        words = rng.choices(vocabulary, k=rng.randrange(14))
        found = lexicon.match(words)
        matched += len(found)
        spaced = [token for word in words for token in (word.upper(), " ")]
        assert lexicon.match(spaced) == {2 * i: entry for i, entry in found.items()}
        assert lexicon.match([".", *words]) == {i + 1: entry for i, entry in found.items()}
    assert matched > 200
