"""Non-veridical operators: words under which a clause need not be true."""

from functools import cache

from lexicons.storage import read_table

MODIFYING_KINDS = ("negation", "modal", "adverb", "connective")
EMBEDDING_KINDS = ("verb", "adjective", "noun")


@cache
def operators(*kinds: str) -> frozenset[str]:
    """The lower-case words of these kinds, or of every kind."""
    rows = read_table("operators.tsv")
    return frozenset(row["word"] for row in rows if not kinds or row["kind"] in kinds)
