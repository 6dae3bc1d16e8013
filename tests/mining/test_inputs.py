import gzip

import pytest

from mining.errors import MiningError
from mining.inputs import Input, list_crawl, list_inputs
from mining.retry import Network
from mining.spark import BATCH_BYTES, make_batches

FILES = ["d/a.txt", "d/b [1].wet", "d/sub/c.txt", "d/.DS_Store", "d/out/counts.tsv", "d2/e.txt"]


@pytest.fixture(params=["local", "s3"])
def root(request, tmp_path):
    if request.param == "s3":
        bucket = request.getfixturevalue("bucket")
        for name in FILES:
            bucket.put_object(Key=name, Body=b"x")
        return f"s3://{bucket.name}"
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    return str(tmp_path.resolve())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["d"], FILES[:3]),
        (["d/"], FILES[:3]),
        (["d/*"], FILES[:3]),
        (["d/*.txt"], ["d/a.txt"]),
        (["d/**/*.txt"], ["d/a.txt", "d/sub/c.txt"]),
        (["d?/e.txt"], ["d2/e.txt"]),
        (["d/b [1].wet"], ["d/b [1].wet"]),
        (["d/a.txt", "d"], FILES[:3]),
    ],
)
def test_expansion(root, arguments, expected):
    found = list_inputs([f"{root}/{a}" for a in arguments], Network(), f"{root}/d/out")
    assert [file.address for file in found] == [f"{root}/{name}" for name in expected]


@pytest.mark.parametrize("argument", ["nothing", "d/a.tx", "d/*.gz"])
def test_an_input_that_matches_nothing_is_refused(root, argument):
    with pytest.raises(MiningError, match="no such file"):
        list_inputs([f"{root}/d2", f"{root}/{argument}"], Network(), "/out")


def test_other_schemes_are_refused():
    with pytest.raises(MiningError, match="not supported"):
        list_inputs(["hdfs:///crawl"], Network(), "/out")


def test_a_link_is_the_same_file_and_a_loop_ends(tmp_path):
    (tmp_path / "a.txt").write_text("x")
    (tmp_path / "b.txt").symlink_to(tmp_path / "a.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(list_inputs([tmp_path.as_uri()], Network(), "/out")) == 1


def test_a_crawl_lists_its_own_files(server):
    server.files["/crawl-data/C/wet.paths.gz"] = gzip.compress(b"x/b.gz\r\nx/a.gz\n\nx/b.gz\n")
    found = list_crawl("C", server.url + "/", Network())
    assert found == [Input(f"{server.url}/x/b.gz"), Input(f"{server.url}/x/a.gz")]


@pytest.mark.parametrize(
    ("listing", "message"),
    [(None, "404"), (gzip.compress(b"x/a.gz\n")[:-9], "cut off"), (b"<html>", "lists no files")],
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
