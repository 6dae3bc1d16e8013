"""A processed Doc's sentences and events, as plain data with character offsets."""

from collections.abc import Callable, Sequence

from spacy.tokens import Doc, Token

from spacy_factuality.component import FactualityComponent
from spacy_factuality.documents.records import Event, EventCue, Sentence
from spacy_factuality.explanation import Cue, explain_events
from spacy_factuality.segments import segments

DECIMALS = 3  # the digits beyond depend on which sentences share a batch

Locate = Callable[[int, int], tuple[int, int]]


def find_cues(component: FactualityComponent, docs: Sequence[Doc]) -> list[dict[int, list[Cue]]]:
    events = [[token for token in doc if token._.factuality is not None] for doc in docs]
    return explain_events(component, events)


def sentences_of(
    doc: Doc, cues: dict[int, list[Cue]] | None, locate: Locate = lambda start, end: (start, end)
) -> list[Sentence]:
    """`locate` takes a span of the Doc's text to the same span of the user's text."""

    def span(first: Token, last: Token) -> tuple[int, int]:
        return locate(first.idx, last.idx + len(last))

    def located(cue: Cue) -> EventCue:
        return EventCue(*span(cue.token, cue.token), round(cue.effect, DECIMALS), cue.signature)

    sentences = []
    for indexes, _ in segments(doc):
        tokens = [doc[index] for index in indexes]
        events = [
            Event(
                *span(token, token),
                round(score, DECIMALS),
                token._.factuality_label,
                None if cues is None else [located(cue) for cue in cues[token.i]],
            )
            for token in tokens
            if (score := token._.factuality) is not None
        ]
        sentences.append(Sentence(*span(tokens[0], tokens[-1]), events))
    return sentences
