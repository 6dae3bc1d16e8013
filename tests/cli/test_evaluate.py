import json

import pytest

from spacy_factuality.evaluation.metrics import mean_absolute_error, pearson


def test_metrics():
    assert mean_absolute_error([3, -3, 0], [2, -1, 0]) == 1
    assert pearson([1, 2, 3], [1, 3, 2]) == pytest.approx(0.5)
    assert pearson([1, 2, 3], [3, 3, 3]) is None


def test_json_and_table(factuality, tiny_model, gold_data, monkeypatch):
    monkeypatch.setenv("FACTUALITY_DATA", str(gold_data))
    command = ("evaluate", "--model-path", tiny_model, "--dataset", "uw")
    result = json.loads(factuality(*command, "--json")[1])["uw"]
    assert (result["n"], result["baseline_mae"]) == (16, 1.5)
    assert result["r"] > 0.9 and result["mae"] < 0.5
    low, high = result["r_interval"]
    row = f"uw 16 {result['mae']:.3f} {result['r']:.3f} {low:.2f}–{high:.2f} 1.500 0.508 0.719"
    assert row in " ".join(factuality(*command)[1].split())


@pytest.mark.parametrize(
    ("dataset", "message"), [("timebank", "Use one of: uds-ih2"), ("rp", "no scale 'rp'")]
)
def test_mistakes(factuality, tiny_model, gold_data, dataset, message):
    options = ("--model-path", tiny_model, "--data", gold_data, "--dataset", dataset)
    status, output, errors = factuality("evaluate", *options)
    assert (status, output) == (1, "") and message in errors


def test_the_packaged_model_labels_the_dev_sets_well(factuality):
    options = ("--dataset", "unified", "--dataset", "constructions", "--split", "dev", "--json")
    results = json.loads(factuality("evaluate", *options)[1])
    assert results["unified"]["accuracy"] > 0.87
    assert results["constructions"]["accuracy"] > 0.96


def test_the_packaged_model_beats_the_paper(factuality, shared_data):
    options = ("--data", shared_data / "factuality", "--dataset", "uds-ih2", "--json")
    result = json.loads(factuality("evaluate", *options)[1])["uds-ih2"]
    assert (result["n"], round(result["baseline_mae"], 3)) == (2539, 2.255)
    assert result["r"] > 0.82 > result["paper"]["best_r"]
