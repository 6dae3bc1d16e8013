import pytest

from spacy_factuality.claims.reporter import Reporter, find_reporter


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme Mills Ltd. and ACME sold Acme's acme.", "We and we sold our acme."),
        ("The Group has sold it to Acme Tools.", "We have sold it to Acme Tools."),
        ("At Acme, the company is growing.", "At us, we are growing."),
    ],
)
def test_the_company_counts_as_we(text, expected):
    assert Reporter("Acme Mills Ltd").in_first_person(text) == expected


@pytest.mark.parametrize(
    ("sentences", "company"),
    [
        (["Norvik cut waste.", "Norvik's sales rose."], "Norvik"),
        (["We cut waste.", "Norvik's sales rose."], None),
        (["Norvik, Inc. (the “Company”) owns Tolmark.", *["Tolmark's sales rose."] * 4], "Norvik"),
    ],
)
def test_the_company_is_a_name_that_is_defined_or_recurs(sentences, company):
    assert find_reporter(sentences).company == company


def test_the_year_is_the_titles_or_the_one_most_told_of():
    text = ["In 2021 we aimed for half of 2015 levels by 2030, and none by 2030."] * 5
    assert find_reporter(text).year == 2021
    assert find_reporter(["Climate Report 2022", *text]).year == 2022
    assert find_reporter(text[:1]).year is None
