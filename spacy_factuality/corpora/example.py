"""A sentence with what is known about its words."""

from dataclasses import dataclass

import numpy as np

from spacy_factuality.scales import SCALES

OUTPUTS = (*SCALES, "event")
EVENT = OUTPUTS.index("event")


@dataclass(slots=True)
class Example:
    words: list[str]
    targets: np.ndarray  # (words, OUTPUTS); NaN where nothing is known

    @classmethod
    def unlabelled(cls, words: list[str]) -> "Example":
        return cls(words, np.full((len(words), len(OUTPUTS)), np.nan, np.float32))

    def crop(self, part: range) -> "Example":
        return Example(self.words[part.start : part.stop], self.targets[part.start : part.stop])

    def is_labelled(self) -> bool:
        return not np.isnan(self.targets).all()
