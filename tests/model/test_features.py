import random

import numpy as np
import pytest

import lexicons
from spacy_factuality.model.lexical import FEATURES, LexicalFeatures
from spacy_factuality.model.storage import load_model


def features_of_second_word(text, **switches):
    lexical = LexicalFeatures(lexicons.load(), **{"signatures": True, "mined": True} | switches)
    words = text.split()
    features = np.stack([lexical.of_word(word) for word in words])
    lexical.add_signatures(words, features)
    return features[1].tolist()


def test_signatures_depend_on_the_frame():
    assert features_of_second_word("jo forgot to pay")[:6] == [0, 1, 0, 1, 0, 0]
    assert features_of_second_word("jo forgot that we paid")[:6] == [1, 0, 0, 1, 0, 0]


def test_features_can_be_switched_off():
    assert features_of_second_word("jo managed to pay")[-2] == 1
    assert features_of_second_word("jo managed to pay", mined=False)[-2:] == [0, 0]
    off = features_of_second_word("jo managed to pay", mined=False, signatures=False)
    assert off == [0] * FEATURES


@pytest.mark.parametrize(("typed", "plain"), [("n’t", "n't"), ("ﬁled", "filed"), ("``", '"')])
def test_typography_makes_no_difference(tiny_model, typed, plain):
    encoder = load_model(tiny_model).parts.encoder
    for name, array in encoder([["Jo", typed]]).items():
        assert np.array_equal(array, encoder([["Jo", plain]])[name])


def test_a_words_pieces_are_the_tokenizers():
    chance, encoder = random.Random(0), load_model().parts.encoder
    words = ["".join(chance.choices("aeqst19.-é", k=chance.randint(1, 4))) for _ in range(2000)]
    for word, found in zip(words, encoder([words])["pieces"][0].tolist(), strict=True):
        pieces = encoder.tokenizer.encode(f" {word}").ids
        assert found == [*pieces[:3], *pieces[3:][-1:], 0, 0, 0][:4], word
