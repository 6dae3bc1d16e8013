import random

import pytest

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.commitments.finder import find_commitments
from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.records import Cell, Passage
from spacy_factuality.claims.reporter import Reporter

ACME = Reporter("Acme", 2023)


@pytest.fixture(scope="module")
def find():
    find_events = EventFinder()

    def run(*passages, reporter=ACME):
        passages = [Passage(each) if isinstance(each, str) else each for each in passages]
        found = find_commitments(passages, reporter, find_events)
        for each in found:
            assert "".join(each.around_cue()) == each.passage.text
        return [(each.cue, each.kind, each.deadline) for each in found]

    return run


@pytest.mark.parametrize(
    ("text", "cue", "kind"),
    [
        ("We will close the old furnace.", "will", "future"),
        ("We’ll publish the audit.", "’ll", "future"),
        ("However, we will replace the boilers.", "will", "future"),
        ("Acme aims to halve its waste.", "aims to", "intended"),
        ("Acme Inc. said that it will plant a forest.", "will", "future"),
        ("The Company intends to repay the loan.", "intends to", "intended"),
        ("The Group, together with its partners, plans to build a port.", "plans to", "intended"),
        ("We opened two depots and plan to open a third.", "plan to", "intended"),
        ("We are also committed to removing plastic from our boxes.", "committed to", "intended"),
        ("We have pledged $5 million to restore wetlands.", "pledged", "intended"),
        ("Our long-term goal is to recycle every bottle.", "goal", "intended"),
        ("It is our intention to sell the mill.", "intention", "intended"),
        ("We have set a new target to train every driver.", "target", "intended"),
        ("We are growing fast, with plans to open nine shops.", "plans", "intended"),
        ("We will not finance new coal.", "will not", "future"),
        ("Acme will no longer sell peat.", "will no longer", "future"),
        ("We won’t drill in the Arctic.", "won’t", "future"),
        ("We have pledged not to clear forests.", "pledged not to", "intended"),
        ("We have committed $3 million to bursaries.", "committed", "intended"),
        ("The new project aims to restore the marsh.", "aims to", "intended"),
        ("• Cut our use of plastic by 40%.", "Cut", "intended"),
    ],
)
def test_a_promise_has_a_cue_and_a_kind(find, text, cue, kind):
    assert find(text) == [(cue, kind, None)]


@pytest.mark.parametrize(
    "text",
    [
        "We closed the old furnace.",
        "We met our goal of halving waste by 2025.",
        "Our target to halve waste by 2025 was achieved early.",
        "We had planned to open a depot.",
        "We aim to halve waste by 2020.",
        "Demand for copper will double by 2040.",
        "Demand for Acme will grow.",
        "We believe that we will win more contracts.",
        "We expect to incur further losses.",
        "We will be able to borrow more.",
        "Our emissions will rise by 2030.",
        "Our margins will improve.",
        "We may seek to refinance the loan.",
        "If we plan to expand, we need a permit.",
        "There is no assurance that we will complete the sale.",
        "We do not intend to update these statements.",
        "This will be contained in our proxy statement, due before May 2024.",
        "Our suppliers plan to cut their emissions by 2030.",
        "Our customers' goal is to reach net zero by 2040.",
        "Borax Ltd aims to halve its waste.",
        "Analysts say that we will close the mill.",
        "We work with farmers who grow oats and plan to sell them.",
        "We installed filters to reduce dust.",
        "We are committed to excellence.",
        "This reflects our commitment to reducing waste.",
        "We are targeting young families.",
        "We plan to:",
        "We will not be able to repay the loan.",
        "We will not know the result until the vote.",
        "We believe that we will not breach the covenant.",
        "Our suppliers will not accept returns.",
        "Analysts say that we will not close the mill.",
        "We recycled 80%, exceeding our target of 75% by 2025.",
        "The mine is not scheduled to open in 2025.",
    ],
)
def test_what_is_no_commitment(find, text):
    assert find(text) == []


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("We will cut waste by 30% by 2030 from a 2020 baseline.", 2030),
        ("Against 2024 levels, we will cut waste by the end of fiscal year 2028.", 2028),
        ("We will cut waste by 30% compared with 2024.", None),
        ("We aim to cut waste by FY27.", 2027),
        ("We aim to cut waste by 2026/27.", 2027),
        ("We will plant oaks between 2024 and 2029.", 2029),
        ("We will open the depot no later than March 31, 2025.", 2025),
        ("We will open the depot in the second half of 2024.", 2024),
        ("By 2035, we will electrify the fleet.", 2035),
        ("In 2024, we will draft a plan to reach net zero by 2050.", 2024),
        ("In 2023, we committed to replace the boilers.", None),
        ("In 2023, we set a goal to halve waste by 2030.", 2030),
        ("We will report on water, starting in 2025.", None),
        ("Beyond 2030, we aim to capture carbon.", None),
        ("Prices may double by 2030, but we will keep the mill.", None),
        ("We will cut waste by 15% by 2025 and by half by 2030.", 2025),
        ("We will cut waste by 2000 tonnes.", None),
        ("We will adopt ISO 14001:2015 at every site.", None),
        ("Our 2030 target is a 40% cut in waste.", 2030),
        ("We are targeting net zero by mid-century.", 2050),
        ("We will be carbon neutral by the end of the decade.", 2030),
        ("We will be carbon neutral by 2040.", 2040),
        ("We will open the depot next year.", 2024),
        ("We plan to hire 90 apprentices over the next five years.", 2028),
        ("We plan to sell the mill within 18 months.", 2025),
        ("Our sites in Spain will run on solar power by 2026.", 2026),
        ("We are refitting shops with the goal of halving their waste by 2028.", 2028),
        ("The new programme aims to plant a million oaks by 2028.", 2028),
        ("Waste stands at 40 tonnes, against a goal of 20 tonnes at our mills by 2026.", 2026),
        ("We are targeting net zero for our fleet.", None),
        ("Two more ships will be launched in 2025.", 2025),
        ("The depot is half built, with completion planned for 2025.", 2025),
        ("The new kiln is expected to be completed in 2026.", 2026),
        ("We will fund the school through to 2031.", 2031),
        ("We will not burn coal in 2026.", 2026),
        ("Reduce our water use by 20% by 2027.", 2027),
    ],
)
def test_deadlines(find, text, year):
    assert [deadline for _, _, deadline in find(text)] == [year]


def test_next_year_needs_the_reports_year(find):
    assert find("We will open it next year.", reporter=Reporter()) == [("will", "future", None)]


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("We plan to: halve our waste", [("plan to", "intended", None)]),
        ("Our goals for 2030: Halve our waste", [("goals", "intended", 2030)]),
        ("Our goals for 2030: Halve our waste by 2026", [("goals", "intended", 2026)]),
        ("What we will do in 2024: Install two heat pumps.", [("will", "future", 2024)]),
        ("Targets: net zero by 2045", [("Targets", "intended", 2045)]),
        (Passage("Install two heat pumps.", 1, "2025 goals"), [("goals", "intended", 2025)]),
        (Passage("We will install a heat pump.", 1, "2025 goals"), [("will", "future", 2025)]),
        (Passage("We will install a heat pump.", 1, "2025 in brief"), [("will", "future", None)]),
        (Passage("Heat pumps are efficient.", 1, "2025 goals"), []),
        ("Progress against our goals: Halved our waste", []),
        ("Our goals for 2030: Installed two heat pumps", []),
        ("Our suppliers' goals: Halve their waste", []),
    ],
)
def test_items_take_a_cue_and_a_year_from_above(find, passage, expected):
    assert find(passage) == expected


@pytest.mark.parametrize(
    ("label", "cells", "years"),
    [
        ("Waste (t)", {"2023": "90", "2030 target": "45"}, [2030]),
        ("Waste (t)", {"2022": "99", "2023": "90"}, []),
        ("Water", {"Goal": "Reduce use by 20%", "Target year": "2027"}, [2027]),
        ("Water", {"Goal": "Reduce use by 2025", "Status": "Achieved"}, []),
    ],
)
def test_a_tables_rows(find, label, cells, years):
    text = f"{label}: " + "; ".join(f"{column}: {value}" for column, value in cells.items())
    row = Passage(text, 1, "", label, tuple(Cell(*each) for each in cells.items()))
    assert [deadline for _, _, deadline in find(row)] == years


def test_a_heading_is_not_listed_beside_its_items(find):
    heading = "We will cut waste"
    assert find(heading, Passage("Bins are being counted.", 1, heading)) == []


def test_a_name_is_the_company_only_where_nothing_else_is(find):
    text, nobody = "Borax aims to halve its waste.", Reporter()
    assert len(find(text, reporter=nobody)) == 1
    assert find(text, "We make soap.", "We sell it.", reporter=nobody) == []
    assert find("Prices will hurt sales.", reporter=nobody) == []


@pytest.mark.parametrize(
    ("kind", "source", "count"),
    [("future", None, 1), ("conditional", None, 0), (None, None, 0), ("future", (0, 3), 0)],
)
def test_the_models_kind_and_source_decide(kind, source, count):
    event = Event(13, 17, 0.0, "uncertain", None, kind, source)
    found = find_commitments([Passage("Lee: We will move.")], ACME, lambda texts: [[event]])
    assert len(found) == count


def test_any_mix_of_words_gives_cues_and_years_that_the_text_holds(find):
    words = (
        "We we our Acme will aim to plan goal is targets : , ( ) – by in 2030 FY26 cut Halve "
        "waste and with set committed be ’s 40% * ["
    )
    chance = random.Random(14)
    texts = [" ".join(chance.choices(words.split(), k=chance.randint(1, 14))) for _ in range(1500)]
    found = find(*texts)
    assert len(found) > 10
    assert {deadline for _, _, deadline in found} == {None, 2026, 2030}
