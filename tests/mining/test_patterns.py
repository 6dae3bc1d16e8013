import random
import re

import pytest

from mining.patterns import PAPER, WIDE, LineMatcher
from mining.scan import fastest_reader
from mining.search import cached_searcher

ENGINES = sorted({"re", fastest_reader().search})

PAPER_CASES = [
    ("I forgot to call yesterday.", "forget past past"),
    ("i FORGOT TO call YESTERDAY", "forget past past"),
    ("I  forgot \t to\u00a0call   last \u2003week", "forget past past"),
    ("I am planning to go tomorrow", "plan present future"),
    ("I'm planning to go next year", "plan present future"),
    ("I’ll try to call Jo later today", "try future future"),
    ("(I will try to call earlier today)", "try future past"),
    ("I set out to win last month", "set out past past"),
    ("I learnt to swim last year", "learn past past"),
    ("I hoped to see the café, tomorrow", "hope past future"),
    ("I wanted to go tomorrow not yesterday", "want past future"),
    ("I forgot to read yesterday's paper yesterday", "forget past past"),
    ("I said to Jo I hoped to go tomorrow", "hope past future"),
    ("I tried to go yesterday. I hoped to go tomorrow", "try past past; hope past future"),
    ("I forgot to yesterday", ""),
    ("I forgot to feed the old cat yesterday", ""),
    ("I forgot to call. Yesterday was bad", ""),
    ("I forgot to call! Jo, yesterday", ""),
    ("I forgot to call\nyesterday", ""),
    ("I forgot to call\ryesterday", ""),
    ("I forgot to call last\u2028week", ""),
    ("I forgot to read last year's report", ""),
    ("I forgot to read last year’s report", ""),
    ("I forgot to call last weekend", ""),
    ("I forgot to blast week", ""),
    ("The AI forgot to call yesterday", ""),
    ("We forgot to call yesterday", ""),
    ("I forget to call yesterday", ""),
    ("I will forgot to call yesterday", ""),
    ("I walked to school yesterday", ""),
]
WIDE_CASES = [
    ("We finally managed to sell the old house two years ago", "manage past past"),
    ("She didn't bother to call last night", "bother past past"),
    ("They're hoping to play tonight", "hope present future"),
    ("He wants to leave next Friday", "want present future"),
    ("You will not get to vote next week", "get future future"),
    ("I wanted to go but it rained last night", ""),
    ("I wanted to go, tomorrow is fine", ""),
    ("I moved to north Chicago", ""),
    ("I forgot to read last night's paper", ""),
]


def found(pattern, engine, text):
    return list(cached_searcher(pattern, engine).find(text.encode()))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [(PAPER, *case) for case in PAPER_CASES] + [(WIDE, *case) for case in WIDE_CASES],
)
def test_case(pattern, text, expected, engine):
    assert "; ".join(" ".join(match[2:]) for match in found(pattern, engine, text)) == expected


def test_a_line_is_known_by_its_words_and_a_match_by_its_place():
    text = "I tried to go yesterday, I tried to go yesterday"
    first, second = found(PAPER, "re", text)
    assert (first.line, first.place, second.place) == (second.line, 0, 1)
    assert found(PAPER, "re", f"Menu\r\n  {text.replace(' ', '  ')} \r\n") == [first, second]
    assert found(PAPER, "re", text + "!")[0].line != first.line


def test_stored_runs_stay_mergeable():
    """These values are in users' run folders. Changing one needs a new pattern name or format."""
    assert found(PAPER, "re", "I forgot to call yesterday.")[0].line == "def0e489d6a7415dd41ba6bb"
    assert PAPER.settings()["verbs"].startswith("74c021892b97")
    assert WIDE.settings()["verbs"].startswith("5413697addef")


def random_text(rng, pattern):
    parts = [
        ["I forgot to", "I'm hoping to", "I’ll try to", "i will TRY to", "We forgot to", "to"],
        *[["", "", "go", "é", "it.", "x" * 150, "to", "\n"]] * 4,
        [*pattern.past_times, *pattern.future_times],
        ["", "", "", "'s", "s", ".", "\r"],
    ]
    spaces = [" "] * 12 + ["\u00a0", " \u2003 ", "\t", " " * 250]
    text = " ".join(" ".join(map(rng.choice, parts[:-1])) + rng.choice(parts[-1]) for _ in "ab")
    return re.sub(" ", lambda _: rng.choice(spaces), text)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("pattern", [PAPER, WIDE], ids=["paper", "wide"])
def test_the_fast_search_loses_no_line(pattern, engine):
    rng = random.Random(0)
    matcher = LineMatcher(pattern)
    total = 0
    for _ in range(1500):
        text = random_text(rng, pattern)
        expected = [match for line in text.splitlines() for match in matcher.find(line)]
        assert found(pattern, engine, text) == expected
        total += len(expected)
    assert total > 300
