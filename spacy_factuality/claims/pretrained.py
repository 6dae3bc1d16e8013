"""The pretrained models that find and weigh evidence, fetched on first use."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from spacy_factuality.io.extras import MissingExtra, needing_extra
from spacy_factuality.io.progress import say
from spacy_factuality.text.batching import batches_by_length
from spacy_factuality.text.errors import FactualityError

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
_PROBE_SECONDS = 3
_MAX_PIECES = 256
_BATCH_PIECES = 1024

TextPairs = Sequence[tuple[str, str]]


class Unavailable(FactualityError):
    """The message says why, and what would help."""


class _Transformer:
    def __init__(self, name: str, *, classifies: bool = True) -> None:
        """`name` is a model on the Hugging Face Hub, or a folder."""
        try:
            with needing_extra("reports", "The NLI model"):
                import torch  # noqa: F401 (transformers imports without it, and fails later)
                import transformers
        except MissingExtra as error:
            raise Unavailable(f"{error}.") from error
        folder = Path(name) if os.path.isdir(name) else fetch(name)
        transformers.utils.logging.disable_progress_bar()
        kind: Any = transformers.AutoModel
        if classifies:
            kind = transformers.AutoModelForSequenceClassification
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            # Half precision is slow on a CPU.
            self.network = kind.from_pretrained(folder, use_safetensors=True).float().eval()
        except Exception as error:  # each library under transformers has errors of its own
            raise Unavailable(
                f"The model in {folder} is damaged or incomplete. Delete it and fetch it again."
            ) from error

    def batches(self, inputs: Sequence[tuple[str, ...]]) -> Iterator[tuple[Any, Any, Any]]:
        """Each batch's indexes, its mask, and the network's first output."""
        import torch

        encoded = [self._tokenizer(*i, truncation=True, max_length=_MAX_PIECES) for i in inputs]
        for batch in batches_by_length([len(each["input_ids"]) for each in encoded], _BATCH_PIECES):
            padded = self._tokenizer.pad([encoded[at] for at in batch], return_tensors="pt")
            with torch.inference_mode():
                output = self.network(**padded)[0]
            yield batch, padded["attention_mask"].numpy(), output.numpy()

    def logits(self, pairs: TextPairs) -> np.ndarray:
        logits = np.zeros((len(pairs), self.network.config.num_labels), np.float32)
        for batch, _, output in self.batches(pairs):
            logits[batch] = output
        return logits


class Retrievers:
    def __init__(self) -> None:
        self._embedder = _Transformer(EMBEDDER, classifies=False)
        self._reranker = _Transformer(RERANKER)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors of length 1."""
        vectors = np.zeros((len(texts), self._embedder.network.config.hidden_size), np.float32)
        for batch, mask, states in self._embedder.batches([(text,) for text in texts]):
            vectors[batch] = (states * mask[..., None]).sum(1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def rerank(self, pairs: TextPairs) -> np.ndarray:
        """For each claim and passage, a score from about -10 to 10."""
        return self._reranker.logits(pairs)[:, 0]


class NliModel:
    def __init__(self, name: str) -> None:
        self.model = _Transformer(name)
        columns = {label.lower(): at for at, label in self.model.network.config.id2label.items()}
        if not {"entailment", "contradiction"} <= columns.keys():
            raise Unavailable(f"{name} is no NLI model: it has no label for entailment.")
        self._columns = [columns["entailment"], columns["contradiction"]]

    def predict(self, pairs: TextPairs) -> np.ndarray:
        """For each premise and hypothesis, the chances of entailment and of contradiction."""
        logits = self.model.logits(pairs)
        return np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True))[:, self._columns]


def fetch(name: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub import constants

    try:
        cached = [hub.try_to_load_from_cache(name, file) for file in _FILES]
    except ValueError as error:
        raise Unavailable(f"{name} is neither a folder nor the name of a model.") from error
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    unreachable = Unavailable(f"The model {name} cannot be fetched offline.")
    if constants.HF_HUB_OFFLINE:
        raise unreachable
    try:
        # The Hub's client retries for a long time when there is no network.
        httpx.head(hub.hf_hub_url(name, _FILES[0]), timeout=_PROBE_SECONDS)
    except httpx.HTTPError as error:
        raise unreachable from error
    say(f"Fetching the model {name}, once.")
    try:
        return Path(hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the client's errors differ from release to release
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Unavailable(f"The model {name} could not be fetched: {cause}.") from error
