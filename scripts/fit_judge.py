"""Fits the judges of `check`, and measures them by cross-validation.

Usage: python -m scripts.fit_judge DATA_DIR [--cache FILE]

DATA_DIR holds reports/ and prose/. It learns from the dev claims about whole reports, and from the
dev pairs of a claim and a sentence. Each fold holds out whole reports. The NLI model runs in 8-bit
integers here, and the cache keeps the pretrained models' outputs between runs.
"""

import argparse
import json
import shelve
from collections.abc import Callable, Container, Iterator, MutableMapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks.claim_accuracy import read_pairs
from benchmarks.report_claims import Answer, Labelled, claims_by_report, passages_of, print_table
from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.findings import evidence_of
from spacy_factuality.claims.judge import NEVER, SCORED, WEIGHTS, Judge
from spacy_factuality.claims.pretrained import NliModel, Retrievers
from spacy_factuality.claims.records import DEFAULT_NLI_MODEL, Passage, Verdict
from spacy_factuality.claims.reporter import find_reporter
from spacy_factuality.claims.retrieval import SHORTLIST, Index
from spacy_factuality.claims.weighing import Candidate, parse_claim, weigh
from spacy_factuality.training.int8 import use_int8


class Recipe(NamedTuple):
    vetoes: list[list[str]]
    pair_weight: float  # of a single sentence, beside a claim about a whole report
    caution: float  # taken from the score of `supported`, as false support is the worst error


_OTHER_FACTS = ["lacks main figure", "lacks year", "figure of other year", "other doer", "denied"]
# With no NLI model to read the passage, more is left to the words.
_OTHER_WORDS = ["ahead", "opposite", "lacks change", "other party alone"]
_VETOES = [_OTHER_FACTS, ["lacks year", "off topic"], ["off topic"]]
RECIPES = {
    "all": Recipe(_VETOES, pair_weight=0.5, caution=0.5),
    "nli": Recipe(_VETOES, pair_weight=0.5, caution=0.5),
    "words": Recipe(
        [_OTHER_FACTS + _OTHER_WORDS, ["lacks year", "no conflict"], ["off topic"]],
        pair_weight=3,
        caution=0.4,
    ),
}
_BY_MEANING = ("meaning", "relevance", "relevance behind best")
_WIDTH, _STEPS, _RATE = 16, 150, 0.06
_LINEAR_DECAY, _HIDDEN_DECAY = 3e-4, 2e-3
_FOLDS = 5
_SOFTNESS = 0.5  # of the maximum over passages
_PAIRS = "single sentences"


class Case(NamedTuple):
    labelled: Labelled
    candidates: list[Candidate]


def reports(data: Path) -> Iterator[tuple[list[Passage], str | None, list[Labelled]]]:
    claims = claims_by_report(data, "dev")
    for name, labelled in claims.items():
        yield passages_of(data, name), None, labelled
    for number, pair in enumerate(read_pairs("dev", data / "reports/environmental-claims.jsonl")):
        fold = list(claims)[number % len(claims)]
        own = Labelled(fold, pair.claim, pair.verdict, pair.kind, set(), _PAIRS)
        yield [Passage(pair.sentence)], pair.company, [own]


def cases_of(data: Path, retrievers: Retrievers | None, nli: NliModel | None) -> list[Case]:
    find_events, cases = EventFinder(), []
    for passages, company, claims in reports(data):
        reporter = find_reporter([passage.text for passage in passages], company)
        reporter = reporter.or_named_in([labelled.claim for labelled in claims])
        index = Index(passages, reporter, retrievers)
        for labelled in claims:
            claim = parse_claim(labelled.claim, reporter, find_events)
            cases.append(Case(labelled, weigh(claim, index.search(claim), find_events, nli)))
    return cases


def remember(model: object, method: str, cache: MutableMapping[str, Any]) -> None:
    compute: Callable[[list[Any]], np.ndarray] = getattr(model, method)

    def remembering(inputs: Sequence[Any]) -> np.ndarray:
        keys = {each: json.dumps([method, each]) for each in inputs}
        if new := [each for each, key in keys.items() if key not in cache]:
            cache.update(zip((keys[each] for each in new), compute(new), strict=True))
        return np.array([cache[keys[each]] for each in inputs])

    setattr(model, method, remembering)


def fit(cases: Sequence[Case], names: list[str], recipe: Recipe) -> Judge:
    """The right verdict must come from a right page, and no passage may outscore it."""
    blank = Judge(names, recipe.vetoes, np.zeros(0), np.zeros(0))
    inputs = torch.zeros(len(cases), SHORTLIST, len(names) + 1)
    barred = torch.ones(len(cases), SHORTLIST, len(SCORED), dtype=torch.bool)
    elsewhere = torch.ones(len(cases), SHORTLIST, 1, dtype=torch.bool)
    for at, (labelled, candidates) in enumerate(cases):
        rows, own = [each.features for each in candidates], slice(len(candidates))
        inputs[at, own] = torch.from_numpy(blank.inputs(rows))
        barred[at, own] = torch.from_numpy(blank.vetoed(rows))
        pages: Container[int | None] = labelled.pages or {None}
        elsewhere[at, own, 0] = torch.tensor([c.hit.passage.page not in pages for c in candidates])
    wanted = torch.tensor(
        [[[*SCORED, Verdict.not_found].index(Verdict(c.labelled.verdict))] for c in cases]
    )
    weights = torch.tensor(
        [recipe.pair_weight if c.labelled.source == _PAIRS else 1 for c in cases]
    )

    def pooled(scores: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        best = (scores.masked_fill(mask, NEVER) / _SOFTNESS).logsumexp(1) * _SOFTNESS
        return torch.nn.functional.pad(best, (0, 1))

    torch.manual_seed(0)
    hidden = (torch.randn(len(names) + 1, _WIDTH) * 0.15).requires_grad_()
    output = torch.zeros(len(names) + 1 + _WIDTH, len(SCORED), requires_grad=True)
    optimizer = torch.optim.Adam([hidden, output])
    for step in range(_STEPS):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        scores = torch.cat([inputs, (inputs @ hidden).relu()], -1) @ output
        right = pooled(scores, barred | elsewhere).gather(1, wanted)[:, 0]
        was_found = right > NEVER / 2
        losses = (pooled(scores, barred).logsumexp(1) - right) * weights * was_found
        decay = _LINEAR_DECAY * output[:-_WIDTH].square().sum()
        decay += _HIDDEN_DECAY * (hidden.square().sum() + output[-_WIDTH:].square().sum())
        optimizer.zero_grad()
        (losses.sum() / weights.sum() + decay).backward()
        optimizer.step()
    judge = blank._replace(hidden=hidden.detach().numpy(), output=output.detach().numpy())
    judge.output[len(names), 0] -= recipe.caution
    return judge


def cross_validate(cases: Sequence[Case], names: list[str], recipe: Recipe) -> None:
    answers: dict[str, list[Answer]] = {}
    names_of_reports = list(dict.fromkeys(case.labelled.file for case in cases))
    for held_out in (names_of_reports[fold::_FOLDS] for fold in range(_FOLDS)):
        judge = fit([case for case in cases if case.labelled.file not in held_out], names, recipe)
        for labelled, candidates in (case for case in cases if case.labelled.file in held_out):
            scores = judge.scores([each.features for each in candidates])
            evidence = evidence_of(candidates, scores, None)
            verdict = evidence[0].judgement.verdict if evidence else Verdict.not_found
            answer = Answer(labelled, verdict, [each.passage.page for each in evidence])
            form = "PDFs" if labelled.file.endswith(".pdf") else "10-K reports"
            group = _PAIRS if labelled.source == _PAIRS else f"{labelled.source}.tsv, {form}"
            answers.setdefault(group, []).append(answer)
    print_table(answers)
    found = [
        any(each.hit.passage.page in labelled.pages for each in candidates)
        for labelled, candidates in cases
        if labelled.pages
    ]
    print(f"The shortlist has a right page for {np.mean(found):.1%}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", default="judge-cache")
    options = parser.parse_args()
    retrievers, nli = Retrievers(), NliModel(DEFAULT_NLI_MODEL)
    use_int8(nli.model.network.base_model)
    with shelve.open(options.cache) as cache:
        for model, method in (retrievers, "embed"), (retrievers, "rerank"), (nli, "predict"):
            remember(model, method, cache)
        by_all = cases_of(options.data, retrievers, nli)
    stored = {}
    for name, recipe in RECIPES.items():
        cases = cases_of(options.data, None, None) if name == "words" else by_all
        names = [
            n for n in cases[0].candidates[0].features if name == "all" or n not in _BY_MEANING
        ]
        print(f"The judge `{name}`")
        cross_validate(cases, names, recipe)
        judge = fit(cases, names, recipe)
        stored[name] = [*judge[:2], *(array.astype(float).round(3).tolist() for array in judge[2:])]
    WEIGHTS.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
