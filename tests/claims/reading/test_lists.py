import random

import pytest

from benchmarks.sample_pdf import DRAWN_BULLET, Text, column, pdf

ITEMS = ["Plant trees", "Halve our water use", "Buy wind power for all the mills", "Cut waste"]
PROSE = ["We opened a mill.", "Acme opened a mill.", "Water use fell by a tenth in 2023."]
MARKS = [
    ["", "", "", ""],
    ["• "] * 4,
    ["- "] * 4,
    ["(i) ", "(ii) ", "(iii) ", "(iv) "],
    ["a) ", "b) ", "c) ", "d) "],
    ["1. ", "2. ", "3. ", "4. "],
]


def texts(passages):
    return [passage.text for passage in passages]


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "pdf"])
@pytest.mark.parametrize("marks", MARKS, ids=lambda marks: marks[0] or "bare")
def test_random_lists_keep_their_lead_in_and_end_where_prose_resumes(read, suffix, marks):
    rng = random.Random(0)
    for _ in range(12):
        lead_in = rng.choice(["We plan to:", "Our goals for 2030:", "Our goals for 2030"])
        ending, prose = rng.choice(["", "."]), rng.choice(PROSE)
        items = [item + ending for item in rng.sample(ITEMS, rng.randint(2, 4))]
        lines = [lead_in, *map(str.__add__, marks, items)]
        content = {
            "txt": "\n".join([*lines, "", prose]),
            "md": "\n".join([*lines, "", prose]),
            "html": "<p>".join(["", *lines, prose]),
            "pdf": pdf([column([*lines, "", prose])]),
        }[suffix]
        expected = [lead_in, *(f"{lead_in.rstrip(':')}: {item}" for item in items), prose]
        assert texts(read(f"report.{suffix}", content)) == expected


def test_nested_lists(read):
    text = "We will:\n- at Kemi:\n  - cut waste\n  - save water\n- plant trees\n\nSales rose."
    for name in ("report.md", "report.txt"):
        assert texts(read(name, text))[2:] == [
            "We will: at Kemi: cut waste",
            "We will: at Kemi: save water",
            "We will: plant trees",
            "Sales rose.",
        ]


def test_bullets_drawn_as_shapes(read):
    lines = ["Replace the last oil boiler at the mill in", "Kemi", "Plant trees"]
    page = column(["We plan to:"], y=693) + column(lines, x=65)
    page += [Text(DRAWN_BULLET, 55, 680), Text(DRAWN_BULLET, 55, 654)]
    assert texts(read("report.pdf", pdf([page])))[1:] == [
        "We plan to: Replace the last oil boiler at the mill in Kemi",
        "We plan to: Plant trees",
    ]


def test_columns_of_items_under_headings(read):
    page = [Text("Progress in 2023", 50, 720, 16), Text("Action in 2024", 300, 720, 16)]
    for y, topic in ((690, "Water"), (620, "Waste")):
        page += [Text(topic, 50, y, 13), Text(f"• Metered all our {topic.lower()}.", 50, y - 20)]
        page += [Text(f"• Halve our {topic.lower()} by May.", 300, y - 20)]
    items = [each for each in read("report.pdf", pdf([page])) if each.text.endswith(".")]
    assert [(each.text, each.heading) for each in items] == [
        ("Progress in 2023: Metered all our water.", "Progress in 2023 – Water"),
        ("Action in 2024: Halve our water by May.", "Action in 2024 – Water"),
        ("Progress in 2023: Metered all our waste.", "Progress in 2023 – Waste"),
        ("Action in 2024: Halve our waste by May.", "Action in 2024 – Waste"),
    ]


def test_columns_of_items_in_a_table(read):
    page = "<table><tr><th>Progress in 2023<th>Action in 2024<tr>"
    page += "<td><ul><li>Dug</ul><td><ul><li>Plant</ul></table>"
    assert texts(read("report.html", page))[1:] == [
        "Progress in 2023: Dug",
        "Action in 2024: Plant",
    ]


def test_headings_hold_until_the_next_of_their_rank(read):
    text = "# Acme Report 2023\n## Climate\n### Fuel\nIt fell.\n## People\n- Staff grew"
    for name in ("report.md", "report.txt"):
        assert [(each.text, each.heading) for each in read(name, text)][2:] == [
            ("Fuel", "Climate"),
            ("It fell.", "Climate – Fuel"),
            ("People", ""),
            ("Staff grew", "People"),
        ]


def test_a_big_figure_is_read_with_its_caption(read):
    page = [Text("386", 50, 700, 30), Text("42%", 250, 700, 30)]
    page += column(["EV charging", "stations"], y=682) + column(["Women in charge"], x=250, y=682)
    expected = ["386 EV charging stations", "42% Women in charge"]
    assert texts(read("report.pdf", pdf([page]))) == expected
    cards = "<h3>386</h3><p>EV charging stations<div>42%</div><div>Women in charge</div>"
    assert texts(read("report.html", cards)) == expected
