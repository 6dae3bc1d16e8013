import io
import json
import shutil
import sys
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
TINY_CONFIG = """
scales = ["uds-ih2", "uw"]
default_scale = "uw"

[network]
pretrained = ""
embedding_width = 8
width = 16

[[stages]]
sources = { uds-ih2 = 1, uw = 1 }
epochs = 40
learning_rate = 0.02
batch_words = 100
"""


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def nlp():
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("factuality")
    return pipeline


@pytest.fixture(scope="session")
def gold_data(tmp_path_factory):
    """A tiny data folder, in which "failed to" scores -3 and "managed to" +3."""
    folder = tmp_path_factory.mktemp("gold")
    verbs = {"train": ["leave", "call", "pay", "win", "go"], "dev": ["sing"], "test": ["swim"]}
    for dataset in ("uds-ih2", "uw"):
        (folder / dataset).mkdir()
        for split, complements in verbs.items():
            rows = [
                {
                    "text": f"{name} {trigger} to {verb} .",
                    "targets": [{"span1": [1, 2], "label": 3}, {"span1": [3, 4], "label": label}],
                }
                for name in ("Jo", "Sam", "We", "They")
                for trigger, label in (("failed", -3), ("managed", 3))
                for verb in complements
            ]
            lines = "".join(json.dumps(row) + "\n" for row in rows)
            (folder / dataset / f"{split}.jsonl").write_text(lines)
    return folder


@pytest.fixture(scope="session")
def tiny_config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "tiny.toml"
    path.write_text(TINY_CONFIG)
    return path


@pytest.fixture(scope="session")
def tiny_model(tiny_config, gold_data, tmp_path_factory):
    from spacy_factuality.training.config import read_config
    from spacy_factuality.training.run import train
    from spacy_factuality.training.sources import Sources

    folder = tmp_path_factory.mktemp("model")
    train(read_config(tiny_config), folder, Sources(gold_data), device="cpu")
    return folder


@pytest.fixture
def factuality(capsys, monkeypatch):
    """Runs the command line in this process; gives the exit status, the output and the errors."""
    from spacy_factuality.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["factuality", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        output, errors = capsys.readouterr()
        if isinstance(stop.value.code, str):
            return 1, output, errors + stop.value.code
        return stop.value.code or 0, output, errors

    return run


@pytest.fixture
def read():
    """The documents and failures in a file with this content. Its `notices` has the warnings."""
    from spacy_factuality.readers.reading import read_file
    from spacy_factuality.readers.records import Notice, Settings

    def read_content(content, name, column=None, **settings):
        data = content.encode() if isinstance(content, str) else content
        chosen = Settings(column, flags=("--column", "--header"), **settings)
        found = list(read_file(io.BytesIO(data), name, chosen))
        read_content.notices = "\n".join(str(each) for each in found if isinstance(each, Notice))
        return [each for each in found if not isinstance(each, Notice)]

    return read_content


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-quic"]
        yield driver.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def visit(browser):
    tab, problems = browser.new_page(), []
    tab.on("pageerror", problems.append)
    tab.on("console", problems.append)
    tab.on("request", lambda request: request.is_navigation_request() or problems.append(request))

    def open_file(path):
        tab.goto(path.as_uri())
        return tab

    yield open_file
    tab.close()
    assert not problems
