"""Finds the passages that may bear on a claim: by words, by meaning, and then by reranking."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from spacy_factuality.claims.matching.claim import DIRECTIONS, Claim
from spacy_factuality.claims.matching.pair import Features
from spacy_factuality.claims.matching.rows import restated
from spacy_factuality.claims.matching.terms import Statement, Term
from spacy_factuality.claims.pretrained import Retrievers
from spacy_factuality.claims.reading.lists import FINISHED
from spacy_factuality.claims.records import Passage
from spacy_factuality.claims.reporter import Reporter

SHORTLIST = 6
_POOL = 24
_SEARCHED_FOR_DETAILS = 500
_CONTEXT_WEIGHT = 0.5
_FIGURE_WEIGHT = 0.2
_DETAIL_WEIGHT = 0.1
_HEADING_WEIGHT, _HEADING_WORDS = 0.7, 7
_USUAL_WORDS = 15
_REFERRING = frozenset(["it", "its", "they", "their", "this", "these", "that", "such"])
_EMBEDDED_AT_ONCE = 200


class Hit(NamedTuple):
    """A passage that was found for a claim.

    Attributes:
        statement: The passage, or the sentence that a table's row gives for the claim.
        context: Its heading, and the passages before and after it.
        premise: The statement, after those of the first two that have more of the claim's words.
    """

    passage: Passage
    statement: Statement
    context: list[Statement]
    premise: str
    features: Features


class Index:
    """A report, read and embedded once for all its claims."""

    def __init__(
        self,
        passages: Sequence[Passage],
        reporter: Reporter,
        retrievers: Retrievers | None = None,
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._reporter, self._retrievers = reporter, retrievers
        texts = {"", *(text for each in passages for text in (each.text, each.heading))}
        self._read = {text: Statement(text, reporter.pattern) for text in texts}
        self._passages: list[Passage] = []
        self._contexts: list[list[Statement]] = []
        seen = set()
        for at, passage in enumerate(passages):
            if (key := passage._replace(page=None)) not in seen:
                seen.add(key)
                self._passages.append(passage)
                around = passage.heading, _beside(passages, at, -1), _beside(passages, at, 1)
                self._contexts.append([self._read[text] for text in around])
        self._own: dict[str, list[int]] = defaultdict(list)
        self._around: dict[str, list[int]] = defaultdict(list)
        for at, (passage, context) in enumerate(zip(self._passages, self._contexts, strict=True)):
            caption = context[0].meanings if passage.cells else frozenset()
            for meaning in self._read[passage.text].meanings | caption:
                self._own[meaning].append(at)
            for meaning in context[0].meanings | context[1].meanings:
                self._around[meaning].append(at)
        self._worths = np.array([self._worth(each) for each in self._passages])
        if retrievers:
            self._vectors = self._embedded(retrievers, on_progress)

    def _worth(self, passage: Passage) -> float:
        """A long passage has any words by chance, and a heading says little."""
        statement = self._read[passage.text]
        length = sum(term.is_content for term in statement.terms)
        is_heading = (
            not FINISHED.search(passage.text) and not statement.figures and length < _HEADING_WORDS
        )
        return _HEADING_WEIGHT if is_heading else max(length / _USUAL_WORDS, 1) ** -0.2

    def _embedded(self, retrievers: Retrievers, on_progress: Callable[[float], None]) -> np.ndarray:
        texts = [self._reporter.in_first_person(_gist(passage)) for passage in self._passages]
        vectors = []
        for start in range(0, len(texts), _EMBEDDED_AT_ONCE):
            on_progress(start / len(texts))
            vectors.append(retrievers.embed(texts[start : start + _EMBEDDED_AT_ONCE]))
        return np.concatenate(vectors)

    def search(self, claim: Claim) -> list[Hit]:
        """The best few, best first."""
        rarity = {term: weight * self._rarity(term) for term, weight in claim.topics.items()}
        by_words = self._word_scores(claim, rarity)
        if self._retrievers is None:
            best = [at for at in _best(by_words, SHORTLIST) if by_words[at] > 0]
            return [self._hit(at, claim, rarity, by_words) for at in best]
        query = self._reporter.in_first_person(claim.text)
        by_meaning = self._vectors @ self._retrievers.embed([query])[0]
        pool = _best(by_words + by_meaning, _POOL)
        hits = [self._hit(at, claim, rarity, by_words) for at in pool]
        ranks = self._retrievers.rerank([(query, hit.premise) for hit in hits]) / 10
        for at, hit, rank in zip(pool, hits, ranks, strict=True):
            hit.features["meaning"] = by_meaning[at]
            hit.features["relevance"] = rank
            hit.features["relevance behind best"] = ranks.max() - rank
        return [hits[at] for at in _best(ranks + by_words[pool] + by_meaning[pool], SHORTLIST)]

    def _holding(self, term: Term, places: dict[str, list[int]]) -> list[int]:
        return list({at for meaning in term.meanings for at in places.get(meaning, ())})

    def _rarity(self, term: Term) -> float:
        """From 0 to 1. The constants keep a short report from making any word common."""
        size = len(self._passages) + 200
        return math.log(size / (len(self._holding(term, self._own)) + 2)) / math.log(size / 2)

    def _word_scores(self, claim: Claim, rarity: dict[Term, float]) -> np.ndarray:
        scores = np.zeros(len(self._passages))
        for term, weight in rarity.items():
            found = np.zeros_like(scores)
            found[self._holding(term, self._around)] = _CONTEXT_WEIGHT
            found[self._holding(term, self._own)] = 1
            scores += found * weight / sum(rarity.values())
        for at in _best(scores, _SEARCHED_FOR_DETAILS):
            passage = self._passages[at]
            scores[at] += bool(scores[at]) * _bonus(
                claim, self._read[passage.text], bool(passage.cells)
            )
        return scores * self._worths

    def _hit(self, at: int, claim: Claim, rarity: dict[Term, float], by_words: np.ndarray) -> Hit:
        passage, context = self._passages[at], self._contexts[at]
        text = restated(passage, claim)
        statement = self._read.get(text) or Statement(text, self._reporter.pattern)
        premise, meanings = text, statement.meanings
        for part in context[: 2 if _goes_on(statement, context[1], claim) else 1]:
            if claim.covered_by(meanings | part.meanings) > claim.covered_by(meanings):
                premise = f"{part.text}{' ' if part.text.endswith('.') else ': '}{premise}"
                meanings |= part.meanings
        widest = meanings.union(*(part.meanings for part in context))
        missing = [term for term in claim.topics if not term.meanings & meanings]
        unknown = [term for term in missing if not self._holding(term, self._own)]
        total = sum(rarity.values()) or 1
        features = {
            "words": by_words[at],
            "words behind best": by_words.max() - by_words[at],
            "topics": claim.covered_by(statement.meanings),
            "topics in context": claim.covered_by(widest),
            "rarest missing": max((rarity[term] for term in missing), default=0),
            "missing": math.log1p(sum(rarity[term] for term in missing)),
            "missing name": any(claim.is_name(t) and not t.meanings & widest for t in missing),
            "not in the report": sum(rarity[term] for term in unknown) / total,
            "off topic": not claim.covered_by(meanings),
            "needs context": premise != text,
            "is row": bool(passage.cells),
            "is fragment": not FINISHED.search(text),
            "length": math.log1p(len(statement.terms)) / 4,
            "report's length": math.log(len(self._passages)) / 7,
        }
        return Hit(passage, statement, context, self._reporter.in_first_person(premise), features)


def _beside(passages: Sequence[Passage], at: int, step: int) -> str:
    """A neighbour under the same heading. One row of a table says nothing of the next."""
    if not 0 <= at + step < len(passages):
        return ""
    own, other = passages[at], passages[at + step]
    return other.text if own.heading == other.heading and not (own.cells or other.cells) else ""


def _goes_on(statement: Statement, before: Statement, claim: Claim) -> bool:
    """Whether it adds to the sentence before, which would otherwise answer the claim alone."""
    both = statement.meanings | before.meanings
    refers_back = any(term.word in _REFERRING for term in statement.terms[:3])
    return refers_back or claim.covered_by(both) > claim.covered_by(before.meanings)


def _bonus(claim: Claim, statement: Statement, is_row: bool) -> float:
    """For having the claim's figure, its year, and a change where it tells of one."""
    has_figure = any(
        claimed.is_borne_out_by(stated) or claimed.digits == stated.digits
        for claimed in claim.figures
        for stated in statement.figures
    )
    has_year = any(year.value == claim.year for year in statement.years)
    has_change = is_row or any(term.is_a(*DIRECTIONS) for term in statement.terms)
    details = (
        has_year + bool(claim.change and has_change) + bool(claim.figures and statement.figures)
    )
    return _FIGURE_WEIGHT * has_figure + _DETAIL_WEIGHT * details


def _gist(passage: Passage) -> str:
    return f"{passage.heading}: {passage.label}" if passage.cells else passage.text


def _best(scores: np.ndarray, count: int) -> list[int]:
    return np.argsort(-scores, kind="stable")[:count].tolist()
