"""What passes from the finder to the writers."""

from typing import NamedTuple

from spacy_factuality.claims.records import Passage

FUTURE, INTENDED = KINDS = ("future", "intended")


class Commitment(NamedTuple):
    """A passage in which the company promises something.

    Attributes:
        cue: The words that make it a promise.
        cue_start: Where they stand in the passage's text; None if they are in its heading.
    """

    passage: Passage
    cue: str
    cue_start: int | None
    kind: str
    deadline: int | None

    def around_cue(self) -> tuple[str, str, str]:
        text, start = self.passage.text, self.cue_start
        if start is None:
            return text, "", ""
        return text[:start], self.cue, text[start + len(self.cue) :]


class Listing(NamedTuple):
    file: str
    commitments: list[Commitment]
