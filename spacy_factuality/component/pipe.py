"""The spaCy pipeline component."""

import gc
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import raise_error
from thinc.api import Config, get_current_ops

from lexicons import Lexicon
from spacy_factuality.component.choosing import Prediction, choose_events
from spacy_factuality.component.events import Scored
from spacy_factuality.component.extensions import register_extensions
from spacy_factuality.component.scoring import score_examples
from spacy_factuality.component.segments import Reader, Reading
from spacy_factuality.component.storing import store_events
from spacy_factuality.io.extras import MissingExtra
from spacy_factuality.model.model import Model
from spacy_factuality.model.storage import (
    MANIFEST,
    load_model,
    model_from_files,
    model_to_files,
    reporting_damage,
    write_files,
)
from spacy_factuality.model.user_lexicon import lay_over, read_lexicon
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.trees import ParsedWords, scheme_of

_MAX_BATCH_TOKENS = 50_000
_OWN_WORDS = "own_words.json"


class FactualityComponent:
    def __init__(
        self,
        *,
        name: str = "factuality",
        model_path: str | Path | None = None,
        scale: str | None = None,
        events: str | Sequence[str] = "auto",
        line_breaks: str = "auto",
        lexicon: str | Path | None = None,
        read_as: Mapping[str, str] | None = None,
    ) -> None:
        if not events:
            raise FactualityError(
                "events is empty. Use 'auto', 'all', 'ents' or a key of doc.spans."
            )
        self.name = name
        self.model_path = model_path
        self.scale = scale
        self.events = events
        self.line_breaks = line_breaks
        self.lexicon = lexicon
        self.read_as = dict(read_as or {})
        self._reader = Reader(line_breaks, read_as)
        self._model: Model | None = None
        self._event_finder: Model | None = None
        self._user_lexicon: Lexicon | None = None
        self._error_handler: Callable[..., Any] = raise_error
        register_extensions(force=True)

    def load_what_exists(self) -> None:
        """A missing path is no fault yet: a saved pipeline is about to bring its own copies."""
        if self.lexicon is None or Path(self.lexicon).expanduser().exists():
            self._read_lexicon()
            if self.model_path is None or Path(self.model_path, MANIFEST).expanduser().exists():
                self.get_model()

    def _read_lexicon(self) -> None:
        if self.lexicon is not None and self._user_lexicon is None:
            self._user_lexicon = read_lexicon(Path(self.lexicon).expanduser())

    def get_model(self) -> Model:
        """Reads `model_path` on first use. Not named `model`: spaCy probes for that attribute."""
        return self._model or self.use(load_model(self.model_path))

    def use(self, model: Model) -> Model:
        model.column(self.scale)
        model = _placed(model)
        self._read_lexicon()
        if self._user_lexicon is not None:
            lay_over(model, self._user_lexicon)
        needs_help = not model.finds_events and self.events != "all"
        self._event_finder = _placed(load_model()) if needs_help else model
        self._model = model
        return model

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def _annotate(self, docs: Sequence[Doc]) -> None:
        with _collector_paused():
            self.set_annotations(docs, self.predict(docs))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        self.get_model()  # a missing model is no document's fault
        for batch in _batches(docs, batch_size):
            yield from self._annotated(batch)

    def _annotated(self, batch: list[Doc]) -> list[Doc]:
        """A Doc that fails goes to the error handler alone, and takes no other with it."""
        try:
            self._annotate(batch)
        except Exception as error:
            if len(batch) > 1 and self._error_handler is not raise_error:
                return [done for doc in batch for done in self._annotated([doc])]
            self._error_handler(self.name, self, batch, error)
            return []
        return batch

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self._error_handler

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_examples(examples)

    def read(self, doc: Doc, *, own_boundaries: bool = True) -> Reading:
        parts = self.get_model().parts
        return self._reader(
            doc, parts.encoder.knows, trees=parts.reads_trees, own_boundaries=own_boundaries
        )

    def scored(self, docs: Sequence[Doc]) -> list[Scored]:
        model = self.get_model()
        finder = self._event_finder or model
        readings = list(map(self.read, docs))
        sentences = [segment.words for reading in readings for segment in reading.segments]
        if model.parts.reads_trees:
            _check_trees(sentences, model.tree_schemes.get(self.scale or model.default_scale))
        outputs = model.predict(sentences)
        if finder is not model:
            outputs = outputs._replace(event=finder.predict(sentences).event)
        sizes = (sum(len(segment.words) for segment in reading.segments) for reading in readings)
        return [
            Scored(reading, outputs.each(itemgetter(slice(*rows))), finder.thresholds.event)
            for reading, rows in zip(readings, pairwise([0, *accumulate(sizes)]), strict=True)
        ]

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """Changes no Doc."""
        model = self.get_model()
        wanted = [self.events] if isinstance(self.events, str) else self.events
        columns = model.column(self.scale), model.column(None)
        return [
            choose_events(doc, each, wanted, columns, model.thresholds)
            for doc, each in zip(docs, self.scored(docs), strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        for doc, (reading, _, tokens, heads) in zip(docs, predictions, strict=True):
            events = (
                (doc[index], event.score, event.label, event.kind, event.source, event.sentence)
                for index, event in tokens.items()
            )
            store_events(doc, reading.text, events, heads)

    def _files(self) -> dict[str, bytes]:
        files = model_to_files(self.get_model())
        # spaCy's config.cfg has `read_as` too, but garbles such keys as "#" and "s:".
        lexicon = self._user_lexicon and self._user_lexicon.to_dict()
        return {
            _OWN_WORDS: json.dumps({"lexicon": lexicon, "read_as": self.read_as}).encode(),
            **files,
        }

    def _restore(self, read: Callable[[str], bytes], origin: str) -> "FactualityComponent":
        try:
            stored = read(_OWN_WORDS)
        except (FileNotFoundError, KeyError):
            stored = b"{}"  # as in format 1
        with reporting_damage(origin, "Copy the pipeline again from its source."):
            words = json.loads(stored)
            if words.get("lexicon"):
                self._user_lexicon = Lexicon.from_dict(words["lexicon"])
            # Unless the config was changed on purpose, as by spacy.load(config=...).
            if words.get("read_as") and self.read_as in (
                words["read_as"],
                _as_in_a_config(words["read_as"]),
            ):
                self.read_as = words["read_as"]
                self._reader = Reader(self.line_breaks, self.read_as)
        self.use(model_from_files(read, origin))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(self._files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "FactualityComponent":
        return self._restore(lambda name: Path(path, name).read_bytes(), str(path))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "FactualityComponent":
        files = cache(lambda: srsly.msgpack_loads(data))
        return self._restore(lambda name: files()[name], "these bytes")

    def __getstate__(self) -> tuple[dict[str, Any], bytes, Callable[..., Any]]:
        names = "name", "model_path", "scale", "events", "line_breaks", "lexicon", "read_as"
        return {name: getattr(self, name) for name in names}, self.to_bytes(), self._error_handler

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        settings, files, *handler = state
        FactualityComponent.__init__(self, **settings)
        self.from_bytes(files)
        self._error_handler = handler[0] if handler else raise_error


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many objects and no cycles, which would set off searches of the whole heap."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _as_in_a_config(entries: dict[str, str]) -> dict[str, str]:
    return Config().from_str(Config({"read_as": entries}).to_str())["read_as"]


def _placed(model: Model) -> Model:
    """On spaCy's GPU, where it has one and torch is installed."""
    ops = get_current_ops()
    if ops.device_type == "gpu":
        with suppress(MissingExtra):
            model = model_from_files(model_to_files(model).__getitem__, "memory", torch=True)
            model.parts.network.move_to_gpu(ops.device_id)  # type: ignore[attr-defined]
    return model


def _check_trees(sentences: list[list[str]], trained_on: str | None) -> None:
    if not all(isinstance(words, ParsedWords) for words in sentences):
        raise FactualityError(
            "This model reads dependency trees, and the text has none. Add the component after a "
            "parser, as in spacy.load('en_core_web_sm'), or use a linear model."
        )
    if trained_on and (found := scheme_of(sentences)) not in (None, trained_on):
        warnings.warn(
            f"This scale was trained on trees in the {trained_on} scheme, and the parser's follow "
            f"the {found} scheme, so scores will be less accurate. Use a matching parser, another "
            "scale, or a linear model.",
            stacklevel=1,
        )


def _batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    batch, tokens = [], 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= max_docs or tokens >= _MAX_BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
