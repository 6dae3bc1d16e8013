import math

import pytest
import torch
from torch import nn

from spacy_factuality.model.outputs import Outputs
from spacy_factuality.networks.bilstm.network import BiLSTMNetwork
from spacy_factuality.training.loop import factuality_loss


def test_padded_batches_match_torchs_own_bilstm_on_single_sentences():
    torch.manual_seed(0)
    sizes = {"pieces": 9, "forms": 5, "lexical_features": 2, "embedding_width": 4, "width": 6}
    network = BiLSTMNetwork(**sizes, layers=2, scales=2, dropout=0.5).eval()
    reference = nn.LSTM(network.layers[0].rightward.input_size, 6, 2, bidirectional=True)
    reference.load_state_dict(
        {
            name.replace("l0", f"l{depth}{suffix}"): value
            for depth, layer in enumerate(network.layers)
            for suffix, lstm in (("", layer.rightward), ("_reverse", layer.leftward))
            for name, value in lstm.state_dict().items()
        }
    )
    pieces, forms = torch.randint(9, (3, 7, 4)), torch.randint(5, (3, 7, 2))
    lexical, lengths = torch.randn(3, 7, 2), torch.tensor([7, 1, 4])
    batched = network(pieces=pieces, forms=forms, lexical=lexical, lengths=lengths)
    for row, length in enumerate(lengths):
        inputs = [network.pieces(pieces[row]), network.forms(forms[row]), lexical[row]]
        expected = network.head(reference(torch.cat(inputs, -1)[:length])[0])
        assert torch.allclose(batched.scores[row, :length], expected.scores, atol=1e-5)
        assert torch.allclose(batched.event[row, :length], expected.event, atol=1e-5)


def test_the_loss_is_huber_and_ignores_what_is_unknown():
    nan = math.nan
    targets = torch.tensor([[[3, nan, nan], [0.5, 2, nan], [nan, nan, 1], [nan, nan, nan]]])
    wanted = Outputs(*targets.split([2, 1], -1))
    loss = factuality_loss(wanted.each(torch.zeros_like), wanted, torch.tensor([3.0, 1.0]))
    assert loss.item() == pytest.approx(2.5 + (3 * 0.125 + 1.5) / 4 + 0.5 * math.log(2))


def test_each_scale_has_its_own_delta():
    nan = math.nan
    wanted = Outputs(*torch.tensor([[[3, nan, nan], [nan, 3, nan]]]).split([2, 1], -1))
    loss = factuality_loss(
        wanted.each(torch.zeros_like), wanted, torch.ones(2), 0, torch.tensor([1, 2])
    )
    assert loss.item() == pytest.approx((3 - 0.5) + 2 * (3 - 1))
