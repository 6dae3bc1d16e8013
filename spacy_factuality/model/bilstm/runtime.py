"""Runs a biLSTM's weights on ONNX Runtime. `networks/bilstm` defines what this must give."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from spacy_factuality.model.onnx_graph import Graph
from spacy_factuality.model.outputs import TAGS, Outputs, has_tags
from spacy_factuality.model.runtime import start_session

_GATES = [0, 3, 1, 2]  # torch has input, forget, cell, output; ONNX input, output, forget, cell
_TAG_ENDS = np.cumsum(list(TAGS.values()))[:-1]


class BiLSTMRuntime:
    def __init__(self, weights: Mapping[str, np.ndarray], layers: int, stored: bytes) -> None:
        floats = {name: array.astype(np.float32) for name, array in weights.items()}
        self._pieces, self._forms = floats["pieces.weight"], floats["forms.weight"]
        self._pieces[0] = 0  # padding
        self._graph = _graph(floats, layers)
        self._stored = stored

    @cached_property
    def _session(self) -> Any:
        return start_session(self._graph)

    def weights(self) -> bytes:
        return self._stored

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Outputs[np.ndarray]:
        pieces, forms = arrays["pieces"].T, arrays["forms"].T  # (slots, words, batch)
        vectors = self._pieces.take(pieces[0], 0)
        # Few words have a second piece.
        longer = pieces[1].nonzero()
        rest = pieces[1:, *longer]
        total = vectors[longer] + self._pieces.take(rest, 0).sum(0)
        vectors[longer] = total / (1 + (rest > 0).sum(0, np.float32))[:, None]
        parts = vectors, self._forms.take(forms, 0).sum(0), arrays["lexical"].swapaxes(0, 1)
        inputs = {"words": np.concatenate(parts, -1), "lengths": arrays["lengths"].astype(np.int32)}
        scores, *tags = (
            rows.reshape(*vectors.shape[:2], -1).swapaxes(0, 1)
            for rows in self._session.run(None, inputs)
        )
        tags = np.split(tags[0], _TAG_ENDS, -1) if tags else []
        return Outputs(scores[..., :-1], scores[..., -1:], *tags)


def _graph(weights: Mapping[str, np.ndarray], layers: int) -> bytes:
    graph = Graph({"words": "float32", "lengths": "int32"})

    def both_ways(depth: int, name: str) -> np.ndarray:
        arrays = [weights[f"layers.{depth}.{way}.{name}_l0"] for way in ("rightward", "leftward")]
        return np.stack([np.concatenate([np.split(a, 4)[g] for g in _GATES]) for a in arrays])

    def linear(inputs: str, weight: np.ndarray, bias: np.ndarray) -> str:
        return graph.add("Gemm", inputs, weight.T, bias)

    def head(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weights[f"head.{name}.weight"], weights[f"head.{name}.bias"]

    states = "words"
    for depth in range(layers):
        recurrent = both_ways(depth, "weight_hh")
        biases = np.hstack([both_ways(depth, "bias_ih"), both_ways(depth, "bias_hh")])
        inputs = states, both_ways(depth, "weight_ih"), recurrent, biases, "lengths"
        ways = graph.add("LSTM", *inputs, direction="bidirectional", hidden_size=recurrent.shape[2])
        by_word = graph.add("Transpose", ways, perm=[0, 2, 1, 3])
        states = graph.add("Reshape", by_word, np.array([0, 0, -1], np.int64))
    rows = graph.add("Flatten", states, axis=2)
    # One product gives each scale's score, with the shared part added in, and then the event.
    layer = zip(head("own"), head("shared"), head("event"), strict=True)
    joined = (np.concatenate([own + shared, event]) for own, shared, event in layer)
    outputs = [linear(graph.add("Relu", linear(rows, *head("hidden"))), *joined)]
    if has_tags(weights):
        outputs.append(linear(graph.add("Relu", linear(rows, *head("tags.0"))), *head("tags.2")))
    return graph.to_bytes(outputs)
