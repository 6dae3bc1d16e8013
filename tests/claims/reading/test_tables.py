import csv
import io
import random
import textwrap

import docx
import openpyxl
import pytest

from benchmarks.sample_pdf import Text, column, pdf, table
from spacy_factuality import FactualityError
from spacy_factuality.claims.records import Cell, Passage

NAMES = ["Scope 1", "Water use", "Waste to landfill", "Energy", "Staff", "Scope 2 market-based"]
PROSE = "We cut the water that our mills use by a tenth, although we made more paper than ever."


def rows_of(passages):
    return [passage.text for passage in passages if passage.cells]


def as_csv(grid):
    csv.writer(text := io.StringIO()).writerows(grid)
    return text.getvalue()


def as_markdown(grid):
    return "\n".join("|" + "|".join(row) + "|" for row in [grid[0], "-" * len(grid[0]), *grid[1:]])


def as_html(grid):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in grid) + "</table>"


def as_word(grid):
    document = docx.Document()
    for row, texts in zip(document.add_table(len(grid), len(grid[0])).rows, grid, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return document


def as_excel(grid):
    book = openpyxl.Workbook()
    for row in grid:
        book.active.append([cell or None for cell in row])
    return book


def as_pdf(grid):
    return pdf([table(grid, range(50, 600, 110))])


FORMATS = {"csv": as_csv, "md": as_markdown, "html": as_html, "docx": as_word, "xlsx": as_excel}
FORMATS["pdf"] = as_pdf


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (
            "Emissions (Mt)|2023|2022\nScope 1|23.3|22.7\nScope 2*|–|9.6*",
            ["Scope 1 (Mt): 2023: 23.3; 2022: 22.7", "Scope 2 (Mt): 2022: 9.6"],
        ),
        (
            "Topic|Unit|FY22|FY23\nWater|||\nDrawn|m3|1,200|1,100\nPeople|||\nWomen|%|40|42",
            [
                "Water, Drawn (m3): FY22: 1,200; FY23: 1,100",
                "People, Women (%): FY22: 40; FY23: 42",
            ],
        ),
        (
            "|2022||2023|\n|Sites|Staff|Sites|Staff\nNorth|4|90|5|95\nSouth|2|30|3|41",
            [
                "North: 2022 Sites: 4; 2022 Staff: 90; 2023 Sites: 5; 2023 Staff: 95",
                "South: 2022 Sites: 2; 2022 Staff: 30; 2023 Sites: 3; 2023 Staff: 41",
            ],
        ),
        (
            "Year|Bought|Made\n2022|410|95\n2023|380|140",
            ["Bought: 2022: 410; 2023: 380", "Made: 2022: 95; 2023: 140"],
        ),
        (
            "Aim|Deadline|Status\nQuit coal|2025|Met\nRecycle water|2030|Not started",
            [
                "Quit coal: Deadline: 2025; Status: Met",
                "Recycle water: Deadline: 2030; Status: Not started",
            ],
        ),
    ],
    ids=["corner's unit", "units and groups", "spanning years", "years down", "deadlines"],
)
def test_a_table_reads_alike_in_every_format(read, suffix, grid, expected):
    content = FORMATS[suffix]([line.split("|") for line in grid.split("\n")])
    assert rows_of(read(f"report.{suffix}", content)) == expected


def test_a_row_has_its_caption_label_and_cells(read):
    grid = [["", "2022", "2023"], ["Fuel", "9", "7"], ["Power", "4", "5"]]
    page = [Text("Energy use (GWh)", 50, 625, 14), *table(grid, [50, 200, 260])]
    page += [Text("1", 260.5, 604, 6), Text("a", 71, 586, 6), *column([PROSE], y=500)]
    cells = (Cell("2022", "9"), Cell("2023", "7"))
    assert read("report.pdf", pdf([page]))[1] == Passage(
        "Fuel (GWh): 2022: 9; 2023: 7", 1, "Energy use (GWh)", "Fuel (GWh)", cells
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_beside_prose_keep_each_value_under_its_year(read, seed):
    rng = random.Random(seed)
    years = [f"{rng.choice(['FY', ''])}{2023 - at}" for at in range(rng.randint(1, 4))]
    shapes = ["{:,.0f}", "{:.1f}", "({:.1f})", "{:.0f}%", "${:,.0f}"]
    rows = {
        name: [rng.choice(shapes).format(10 ** rng.uniform(0, 3.2)) for _ in years]
        for name in rng.sample(NAMES, rng.randint(2, 6))
    }
    left, step = rng.choice([(50, 400), (200, 50)]), rng.randint(45, 55)
    edges = [left[0], *(left[0] + 150 + step * at for at in range(len(years)))]
    grid = [["", *years], *([name, *values] for name, values in rows.items())]
    page = table(grid, edges, align=rng.choice([0, 0.5, 1]))
    page += column(
        textwrap.wrap(PROSE, 24), x=left[1] + 20 * (left[1] > 50), y=rng.randint(560, 620)
    )
    page.sort(key=lambda text: -text.y if seed % 2 else text.x)
    passages = read("report.pdf", pdf([page], sideways=seed % 5 == 0 and edges[-1] < 500))
    assert [each.text for each in passages if not each.cells] == [PROSE]
    assert {each.label: list(each.cells) for each in passages if each.cells} == {
        name: list(zip(years, values, strict=True)) for name, values in rows.items()
    }


def test_tables_side_by_side_and_one_that_runs_over_a_page(read):
    left = table([["", "2022", "2023"], ["Fuel", "9", "7"], ["Gas", "4", "5"]], [50, 150, 200])
    right = table([["", "2020", "2021"], ["Oil", "1", "2"], ["Coal", "3", "8"]], [250, 350, 400])
    more = table([["Peat", "6", "0"], ["Wood", "5", "4"]], [250, 350, 400], y=760)
    assert rows_of(read("report.pdf", pdf([left + right, more])))[1::2] == [
        "Gas: 2022: 4; 2023: 5",
        "Coal: 2020: 3; 2021: 8",
        "Wood: 2020: 5; 2021: 4",
    ]


def test_a_charts_axis_and_a_table_of_contents_are_no_tables(read):
    chart = column(textwrap.wrap(PROSE, 20)) + column(["Tonnes", "40", "30", "20", "10"], x=200)
    contents = table([["Climate", "4"], ["Water", "9"], ["People", "12"]], [50, 300], y=300)
    passages = read("report.pdf", pdf([chart + contents]))
    assert PROSE in [each.text for each in passages] and not rows_of(passages)


def test_html_spans_captions_and_footnote_marks(read):
    page = """<h2>Water</h2><table><caption>Drawn, thousand m<sup>3</sup></caption>
    <tr><th rowspan=2>Site<th colspan=2>Rivers<tr><th>2022<th>2023<sup>1</sup>
    <tr><td>North<td>12<sup>a</sup><td>No<tr><td style="padding-left:1em">Kemi<td>5<td hidden>9
    </table>"""
    assert rows_of(read("report.html", page)) == [
        "North (thousand m3): Rivers 2022: 12; Rivers 2023: No",
        "North, Kemi (thousand m3): Rivers 2022: 5",
    ]


def test_word_headings_and_merged_cells(read):
    document = as_word([["Site", "Fuel", "2023"], ["North", "Oil", "4"], ["", "Gas", "7"]])
    [grid] = document.tables
    grid.cell(1, 0).merge(grid.cell(2, 0))
    grid._element.addprevious(document.add_heading("What the mills burnt, as metered (GWh)")._p)
    assert read("report.docx", document)[-1].text == "North, Gas (GWh): 2023: 7"


def test_a_workbook_with_titles_shares_and_several_tables(read):
    book = as_excel([["People"], [], ["", 2022, 2023], ["Women", 0.4, 0.425], [], ["Waste (t)"]])
    for row in (["", 2020, 2021], ["Ash", 0.1 + 0.2, 7]):
        book.active.append(row)
    book.active["B4"].number_format = book.active["C4"].number_format = "0%"
    book.active.title = "Data"
    book.create_sheet("Empty")
    assert [(each.heading, each.text) for each in read("report.xlsx", book) if each.cells] == [
        ("Data – People", "Women: 2022: 40%; 2023: 42.5%"),
        ("Data – Waste (t)", "Ash (t): 2020: 0.3; 2021: 7"),
    ]


def test_an_index_before_the_names_and_spaces_after_commas(read):
    text = "Row, Indicator, 2022, 2023\n1, Fuel, 9, 7\n2, Gas, 4, 5\n"
    assert rows_of(read("report.csv", text))[0] == "Fuel: Row: 1; 2022: 9; 2023: 7"


def test_a_sheet_of_sentences_is_no_table(read):
    passages = read("report.csv", as_csv([["sentence", "page"], [PROSE, "4"], ["It rose.", "5"]]))
    assert [each.text for each in passages] == [PROSE, "It rose."]


@pytest.mark.parametrize("suffix", ["html", "pdf", "csv"])
def test_random_grids_lose_no_name_and_invent_no_value(read, suffix):
    rng = random.Random(0)
    kinds = ["", "", "2022", "2023", "7", "1.5%", "–", "Unit", "(t)", "n/a", "and so", "Total"]
    for _ in range(60):
        width = rng.randint(1, 5)
        grid = [rng.choices(kinds, k=width) for _ in range(rng.randint(1, 6))]
        grid.append(["Zinc", *["8"] * (width - 1)])
        passages = read(f"report.{suffix}", FORMATS[suffix](grid))
        assert any("Zinc" in each.text for each in passages), grid
        words = {word for row in grid for cell in row for word in cell.split()}
        assert all(set(cell.value.split()) <= words for each in passages for cell in each.cells)


def test_random_pages_keep_their_words(read):
    rng = random.Random(0)
    kinds = ["12", "Name of it", "7.5%", "2020", "• Cut waste", "We plan to:", "(t)", "Our goals"]
    places = [(x, y) for x in range(50, 500, 150) for y in range(200, 660, 33)]
    for _ in range(100):
        page = [
            Text(rng.choice(kinds), *place, rng.choice([10, 10, 10, 6, 14, 24]))
            for place in rng.sample(places, rng.randint(10, 40))
        ]
        passages = read("report.pdf", pdf([page]))
        text = " ".join(f"{each.heading} {each.text}" for each in passages)
        assert all(each.text.lstrip("• ") in text for each in page if each.text[0] in "•NO")


def test_a_table_whose_spans_multiply_is_refused(read):
    with pytest.raises(FactualityError, match="over 500,000 cells"):
        read("report.html", "<table><tr><td>Name" + "<td colspan=100 rowspan=100>1" * 51)


@pytest.mark.parametrize(
    ("name", "page", "row"),
    [
        ("ct-reit-2022-esg", 31, "Total (t CO2e): 2020: 1,118.4; 2021: 1,004.3; 2022: 1,817.8"),
        ("bhp-2021-transition", 13, "FY2021: 260.7; FY2020: 252.8"),
    ],
)
def test_real_tables(read, shared_data, name, page, row):
    passages = read("report.pdf", (shared_data / "reports" / f"{name}.pdf").read_bytes())
    assert any(each.text.endswith(row) and each.page == page for each in passages)
