"""A biLSTM's settings, and its parts from a model folder's files."""

import json
from collections.abc import Mapping
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, PositiveInt
from tokenizers import Tokenizer

from lexicons import Lexicon
from spacy_factuality.model.architectures import Parts
from spacy_factuality.model.bilstm.encoder import BiLSTMEncoder
from spacy_factuality.model.bilstm.runtime import BiLSTMRuntime
from spacy_factuality.model.lexical import LexicalFeatures
from spacy_factuality.model.manifest import Manifest
from spacy_factuality.model.outputs import has_tags


class Settings(BaseModel, extra="forbid"):
    pretrained: str = "FacebookAI/roberta-base"  # "" for random vectors of single bytes
    embedding_width: Annotated[int, Field(gt=0, le=768)] = 128
    width: PositiveInt = 192
    layers: PositiveInt = 2
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    signatures: bool = True
    mined: bool = True


def check_sizes(manifest: Manifest, weights: Mapping[str, np.ndarray]) -> None:
    """Before anything is built, as a false size could take all the memory."""
    named = Settings(**manifest.settings).model_dump() | {
        "scales": len(manifest.scales),
        "kinds_and_sources": manifest.kinds_and_sources,
    }
    found = {
        "embedding_width": weights["pieces.weight"].shape[1],
        "width": weights["layers.0.rightward.weight_hh_l0"].shape[1],
        "layers": sum(name.endswith("rightward.weight_hh_l0") for name in weights),
        "scales": len(weights["head.own.bias"]),
        "kinds_and_sources": has_tags(weights),
    }
    for name, size in found.items():
        if named[name] != size:
            raise ValueError(f"it gives {name} as {named[name]}, and its weights have {size}")


def restore_encoder(settings: Settings, files: Mapping[str, bytes]) -> BiLSTMEncoder:
    lexicon = Lexicon.from_dict(json.loads(files["lexicon.json"]))
    lexical = LexicalFeatures(lexicon, signatures=settings.signatures, mined=settings.mined)
    return BiLSTMEncoder(Tokenizer.from_buffer(files["tokenizer.json"]), lexical)


def light_parts(
    manifest: Manifest, files: dict[str, bytes], weights: dict[str, np.ndarray], stored: bytes
) -> Parts:
    settings = Settings(**manifest.settings)
    encoder = restore_encoder(settings, files)
    return Parts(encoder, BiLSTMRuntime(weights, settings.layers, stored), files, encoder.lexical)
