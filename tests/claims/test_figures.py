import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_factuality.claims.matching.figures import Figure, Year, numbers_in
from spacy_factuality.claims.matching.terms import Statement

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)


def is_borne_out(claimed, stated):
    (figure,), passage = Statement(claimed).figures, Statement(stated)
    return any(map(figure.is_borne_out_by, [*passage.figures, *passage.shares()]))


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("$6,800 million", "US$6.8 billion"),
        ("EUR 5m", "5 million euros"),
        ("425 $ million", "$0.425bn"),
        ("174 million tonnes", "174M MT CO2e"),
        ("32,600 kt", "32.6Mt"),
        ("1,100 MW", "1.1GW"),
        ("16.8 GWh", "16,812 megawatt hours"),
        ("about 400 kilograms", "900 pounds"),
        ("5 million litres", "5,000 m3"),
        ("2 hectares", "20,000 square metres"),
        ("91,577 tonnes", "91,577.2"),
        ("half a million", "500,000"),
        ("30%", "29.8 per cent"),
        ("a fifth", "19%"),
        ("three in four", "75%"),
        ("half", "four of the eight"),
        ("halved", "from 400 to 200 tonnes"),
        ("over 10%", "a fifth"),
    ],
)
def test_one_figure_in_other_words(claimed, stated):
    assert is_borne_out(claimed, stated)


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("900 kilograms", "900 pounds"),
        ("3.3 GW", "3.3 MW"),
        ("5 MW", "5 MWh"),
        ("C$5.7 billion", "US$5.7 billion"),
        ("£5m", "$5m"),
        ("32.6 thousand tonnes", "32.6 Mt"),
        ("2 million", "1.5 million"),
        ("20%", "20 sites"),
        ("over 50", "40"),
        ("under 5%", "8%"),
    ],
)
def test_another_figure(claimed, stated):
    assert not is_borne_out(claimed, stated)


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("FY22, 2019/20 and 2000 tonnes", [(2022, False), (2020, False)]),
        ("lower in 2023 than in 2022", [(2023, False), (2022, True)]),
        ("by 2030 on 2019 levels", [(2030, False), (2019, True)]),
        ("from our mills in 2021, up from 5 Mt in 2020", [(2021, False), (2020, True)]),
        ("more than 700 clubs in 2022", [(2022, False)]),
    ],
)
def test_years_and_baselines(text, years):
    assert [number[2:] for number in numbers_in(text) if isinstance(number, Year)] == years


def test_a_number_in_a_name_or_date_is_no_figure():
    text = "Scope 1 and 2 CO2 under ISO 14001, by a third party, on December 31, at one site"
    assert list(numbers_in(text)) == []


@quick
@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["t", "Wh", "litres"]))
def test_a_prefix_is_a_thousand(claimed, stated, unit):
    kilo = "kilolitres" if unit == "litres" else f"k{unit}"
    assert is_borne_out(f"{claimed},000 {unit}", f"{stated} {kilo}") == (claimed == stated)


PIECES = (
    "0 5 2,000 2020 FY21 $ US$ % m m3 Mt square cubic metric of from to in half a two kelvin dB"
)
JUMBLE = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=12).map(" ".join)


@quick
@given(JUMBLE)
def test_any_text_gives_numbers_in_order(text):
    statement, done = Statement(text), 0
    for number in numbers_in(text):
        assert done <= number.start < number.end <= len(text)
        done = number.end
    assert all(isinstance(share, Figure) and share.value >= 0 for share in statement.shares())
