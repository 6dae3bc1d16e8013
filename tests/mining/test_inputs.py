import gzip
import sys

import pytest

from mining.errors import MiningError
from mining.folder import Folder
from mining.inputs import Input, list_crawl, list_inputs
from mining.retry import Network
from mining.schedule import BATCH_BYTES, make_batches

FILES = ["d/a.txt", "d/b [1].wet", "d/sub/_year=1/c.txt", "d/out/counts.tsv", "d2/e.txt"]
HIDDEN = ["d/.DS_Store", "d/_SUCCESS", "d/_temporary/0/f.txt", "d/_g.txt", "d/h.txt._COPYING_"]


@pytest.fixture
def root(root):
    for name in FILES + HIDDEN:
        Folder.at(root, Network()).write_bytes(name, b"x")
    return root


EXPANSIONS = [
    (["d"], FILES[:3]),
    (["d/"], FILES[:3]),
    (["d/*"], FILES[:3]),
    (["d/*.txt"], ["d/a.txt"]),
    (["d/**/*.txt"], ["d/a.txt", FILES[2]]),
    (["d?/e.txt"], ["d2/e.txt"]),
    (["d/b [1].wet"], ["d/b [1].wet"]),
    (["d/a.txt", "d"], FILES[:3]),
    (["d/_g.txt", "d/_temporary"], ["d/_g.txt", "d/_temporary/0/f.txt"]),
    (["d/_*.txt"], ["d/_g.txt"]),
]


def test_expansion(root):
    for arguments, expected in EXPANSIONS:
        found = list_inputs([f"{root}/{a}" for a in arguments], Network(), f"{root}/d/out")
        assert [file.address for file in found] == [f"{root}/{name}" for name in expected]
    assert all(file.size == 1 and file.stamp for file in found)


def test_an_input_that_matches_nothing_is_refused(root):
    for argument in ("nothing", "d/a.tx", "d/*.gz"):
        with pytest.raises(MiningError, match="no such file"):
            list_inputs([f"{root}/d2", f"{root}/{argument}"], Network(), "/out")


def test_an_unknown_scheme_is_refused():
    with pytest.raises(MiningError, match="nowhere:// is not supported"):
        list_inputs(["nowhere://crawl"], Network(), "/out")


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gcsfs", None)
    with pytest.raises(MiningError, match=r"needs a library.*gcsfs"):
        list_inputs(["gcs://crawl"], Network(), "/out")


def test_a_link_is_the_same_file_and_a_loop_ends(tmp_path):
    (tmp_path / "a.txt").write_text("x")
    (tmp_path / "b.txt").symlink_to(tmp_path / "a.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(list_inputs([tmp_path.as_uri()], Network(), "/out")) == 1


def test_a_crawl_lists_its_own_files(server):
    server.files["/crawl-data/C/wet.paths.gz"] = gzip.compress(b"x/b.gz\r\nx/a.gz\n\nx/b.gz\n")
    found = list_crawl("C", server.url + "/", Network())
    assert found == [Input(f"{server.url}/{path}", alias=path) for path in ("x/b.gz", "x/a.gz")]


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        (None, "404"),
        (gzip.compress(b"x/a.gz\n", mtime=0)[:-9], "cut off"),
        (b"<html>", "lists no files"),
    ],
)
def test_a_bad_listing_is_refused(server, listing, message):
    server.files["/crawl-data/C/wet.paths.gz"] = listing
    with pytest.raises(MiningError, match=f"{message}.*Check --crawl"):
        list_crawl("C", server.url, Network(retries=0))


def test_small_files_share_a_task_and_large_ones_do_not():
    small = [Input(f"small{n}", 100) for n in range(800)]
    assert [len(batch) for batch in make_batches(small, cores=2)] == [100] * 8
    large = [Input("remote"), Input("large", 2 * BATCH_BYTES), Input("remote too")]
    assert make_batches(large, cores=1) == [[file] for file in large]
