import gc
import json
import math
import os
import pickle
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
import torch
from spacy.cli.package import package
from spacy.tokens import DocBin

from spacy_factuality.model.storage import PACKAGED_MODEL, load_model, save_model
from spacy_factuality.text.errors import FactualityError

TEXT = "Jo failed to leave."


def scores(doc):
    return [token._.factuality for token in doc]


def in_new_process(code, *arguments):
    command = [sys.executable, "-c", "import json, sys, spacy\n" + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.fixture
def orphan(copy):
    """A pipeline whose `model_path` is gone."""
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model_path": str(copy), "scale": "uds-ih2"})
    shutil.rmtree(copy)
    return nlp


def test_saved_and_packaged_pipelines_load_in_a_new_process(orphan, tmp_path):
    orphan.to_disk(tmp_path / "saved")
    (tmp_path / "out").mkdir()
    package(tmp_path / "saved", tmp_path / "out", name="facts", version="1", create_sdist=False)
    root = tmp_path / "out" / "en_facts-1"
    shutil.copy(root / "meta.json", root / "en_facts")  # as its setup.py does
    code = f"""
sys.path.append(sys.argv[2])
import en_facts
pipelines = spacy.load(sys.argv[1]), en_facts.load()
print(json.dumps([[token._.factuality for token in nlp({TEXT!r})] for nlp in pipelines]))
"""
    for loaded in in_new_process(code, tmp_path / "saved", root):
        assert loaded == pytest.approx(scores(orphan(TEXT)), abs=1e-5)


def test_bytes_and_pickle_keep_the_model(orphan):
    expected = scores(orphan(TEXT))
    assert scores(pickle.loads(pickle.dumps(orphan))(TEXT)) == expected
    rebuilt = spacy.util.get_lang_class("en").from_config(orphan.config)
    assert scores(rebuilt.from_bytes(orphan.to_bytes())(TEXT)) == expected


def test_initialize_keeps_the_weights(orphan):
    expected = scores(orphan(TEXT))
    orphan.initialize()
    assert scores(orphan(TEXT)) == expected


def test_a_docbin_opens_without_the_component_and_loads_nothing_heavy(nlp, tmp_path):
    doc = nlp(TEXT)
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    code = """
before = set(sys.modules)
(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab)
values = [[token._.factuality for token in doc], [s.label_ for s in doc.spans["factuality"]]]
print(json.dumps([values, sorted(set(sys.modules) - before)]))
"""
    values, imported = in_new_process(code, tmp_path / "docs.spacy")
    assert values == [scores(doc), ["factual", "nonfactual"]]
    assert "spacy_factuality.component.factory" in imported
    heavy = {
        "lexicons",
        "tokenizers",
        "transformers",
        "safetensors",
        "spacy_factuality.model",
    }
    assert not heavy & set(imported)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_what_one_does(method, tmp_path):
    script = tmp_path / "run.py"
    script.write_text(f"""
import json, multiprocessing, sys
sys.modules["torch"] = None  # as in a plain install
import spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality")
    texts = ["Sam said that Jo may leave. " * 20] * 8
    runs = [list(nlp.pipe(texts, n_process=n, batch_size=2)) for n in (1, 2)]
    values = lambda t: [round(t._.factuality or 0), t._.factuality_kind, str(t._.factuality_source)]
    print(json.dumps([[values(token) for doc in docs for token in doc] for docs in runs]))
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    one, two = json.loads(done.stdout)
    assert one == two and one[1][0] > 2


def test_the_users_process_stays_as_it_was(tiny_model):
    def state():
        generators = random.getstate(), np.random.get_state()[1].tolist()
        return generators, torch.get_rng_state().tolist(), torch.get_num_threads(), dict(os.environ)

    before = state()
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality")
    nlp(TEXT)
    load_model(tiny_model, torch=True).predict([TEXT.split()])
    assert state() == before


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_garbage_collector_is_left_as_it_was(switch, request):
    request.addfinalizer(gc.enable)
    nlp = spacy.blank("en")
    component = nlp.add_pipe("factuality")
    switch()
    assert {gc.isenabled() for _ in nlp.pipe([TEXT] * 2)} == {switch is gc.enable}
    component.events = "missing"
    with pytest.raises(FactualityError):
        nlp(TEXT)
    assert gc.isenabled() == (switch is gc.enable)


def test_what_needs_torch_names_the_extra_without_it(copy):
    edit_manifest(copy, architecture="paper")
    code = """
import sys
sys.modules["torch"] = None
from spacy_factuality.cli import main
main()
"""
    for arguments in (
        ["train", "adapt", "--output", "x"],
        ["annotate", "--text=a", "--model-path", copy],
    ):
        done = subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True
        )
        assert done.returncode == 1
        assert done.stderr.endswith("needs torch: pip install 'spacy-factuality[train]'\n")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda f: (f / "weights.safetensors").write_bytes(b"cut"), "damaged .*checksum"),
        (lambda f: (f / "lexicon.json").unlink(), "damaged .*lexicon.json"),
        (lambda f: (f / "model.json").write_text("{"), "damaged"),
        (lambda f: (f / "model.json").write_text("[]"), "damaged"),
        (lambda f: edit_manifest(f, format_version=3), "version 3.* Upgrade"),
        (lambda f: edit_manifest(f, architecture="later"), "'later'.* upgrade"),
        (lambda f: edit_manifest(f, scales=["uw"]), "damaged"),
        (lambda f: edit_manifest(f, default_scale="rp"), "damaged"),
        (lambda f: edit_manifest(f, thresholds={"nonfactual": 1, "factual": -1}), "out of order"),
        (lambda f: edit_manifest(f, thresholds={"nonfactual": "-1", "factual": 1}), "damaged"),
        (lambda f: edit_manifest(f, thresholds={"nonfactual": -1, "factual": math.nan}), "damaged"),
        (lambda f: edit_manifest(f, settings={"embedding_width": 8, "width": 10**9}), "width"),
        (
            lambda f: edit_manifest(
                f, settings={"embedding_width": 8, "width": 16, "layers": 10**9}
            ),
            "layers",
        ),
        (lambda f: edit_manifest(f, calibration={"uw": [[1, 0], [0, 1]]}), "rising curve"),
        (lambda f: edit_manifest(f, kinds_and_sources=True), "damaged"),
    ],
)
def test_a_bad_model_is_refused_by_add_pipe(copy, harm, message):
    harm(copy)
    with pytest.raises(FactualityError, match=message):
        spacy.blank("en").add_pipe("factuality", config={"model_path": str(copy)})


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("model_path", "no model in .* leave `model_path` unset"),
        ("lexicon", "Cannot read the lexicon"),
    ],
)
def test_a_missing_path_is_reported_at_first_use(key, message, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={key: str(tmp_path / "gone")})
    with pytest.raises(FactualityError, match=message):
        nlp(TEXT)


def test_unknown_settings_are_refused(tiny_model):
    with pytest.raises(FactualityError, match=r"no scale 'rp'. Use one of: uds-ih2, uw"):
        spacy.blank("en").add_pipe(
            "factuality", config={"model_path": str(tiny_model), "scale": "rp"}
        )
    with pytest.raises(ValueError, match="modelpath"):
        spacy.blank("en").add_pipe("factuality", config={"modelpath": "x"})


def test_a_model_without_an_event_output_borrows_the_packaged_one(nlp, copy):
    model = load_model(copy)
    model.finds_events = False
    save_model(model, copy)
    borrowing = spacy.blank("en")
    borrowing.add_pipe("factuality", config={"model_path": str(copy)})
    text = "After the storm, nobody on the island was ready to rebuild."
    docs = borrowing(text), nlp(text)
    heads = [[span.start for span in doc.spans["factuality"]] for doc in docs]
    assert heads[0] == heads[1] != []


def test_the_packaged_model_is_small():
    assert sum(path.stat().st_size for path in PACKAGED_MODEL.iterdir()) < 30e6
