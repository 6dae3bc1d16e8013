import pytest

from spacy_factuality import FactualityError
from spacy_factuality.model.user_lexicon import read_lexicon

HEADER = "verb\tframe\tsignature\tnote\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Our verbs\t\t\n\n{HEADER}flub\tto\t-|+\n",
        f'{HEADER}# "old\nflub\tto\t-|+\n',
        f'{HEADER}flub\tto\t-|+\t"Flubbed it" is slang\n',
        '"Verb";"Frame";"Signature"\r\n;;\r\nFlub;to;\'-|+\r\n',
    ],
    ids=["title", "comment", "note with a quotation", "spreadsheet"],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (path := tmp_path / "verbs.tsv").write_bytes(text.encode())
    [entry] = read_lexicon(path).entries
    assert (entry.verb, entry.frame, entry.signature) == ("flub", "to", "-|+")


@pytest.mark.parametrize("verb", ["**flub**", "<b>flub</b>", "flub\0", "flub, fluff"])
def test_a_verb_that_no_text_would_match_is_refused(tmp_path, verb):
    (path := tmp_path / "verbs.tsv").write_text(f"Title\n{HEADER}{verb}\tto\t-|+\n")
    with pytest.raises(FactualityError, match="line 3: no text would match"):
        read_lexicon(path)


def test_an_open_quote_does_not_swallow_later_verbs(tmp_path):
    (path := tmp_path / "verbs.tsv").write_text(f'{HEADER}flub\tto\t-|+\t"odd\nmuff\tto\t-|+\n')
    assert len(read_lexicon(path).entries) == 2
