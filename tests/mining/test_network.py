import random
from types import SimpleNamespace

import pytest

from mining import s3
from mining.errors import MiningError
from mining.retry import Network
from tests.mining.samples import forgot, scan, wet

# Incompressible, and larger than a read buffer, so that a cut comes after matches were written.
ARCHIVE = wet(*(f"{forgot(n)}\n{random.Random(n).randbytes(30_000).hex()}" for n in range(40)))


@pytest.fixture
def waits(monkeypatch):
    waits = []
    # Not time.sleep itself, on which other libraries' threads would then spin.
    for module in ("retry", "scan"):
        monkeypatch.setattr(f"mining.{module}.time", SimpleNamespace(sleep=waits.append))
    return waits


@pytest.fixture
def fresh_s3_client():
    s3._connect.cache_clear()
    yield
    s3._connect.cache_clear()


@pytest.fixture(params=["http", "s3"])
def address(request, server, monkeypatch, fresh_s3_client):
    """The faulty server, reached directly or as if it were S3."""
    server.files["/bucket/a.wet.gz"] = ARCHIVE
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    return f"{server.url}/bucket/a.wet.gz" if request.param == "http" else "s3://bucket/a.wet.gz"


@pytest.mark.parametrize("fault", [503, 500, 429, "silence", "cut"])
def test_a_fault_is_retried_and_nothing_counts_twice(server, address, waits, fault):
    expected = scan(address)
    server.faults["/bucket/a.wet.gz"] = [fault]
    assert scan(address, network=Network(timeout=1 if fault == "silence" else 60)) == expected
    assert len(expected[0]) == 40
    assert len(server.requests["/bucket/a.wet.gz"]) - 2 == len(waits) >= 1
    assert min(waits) >= 1


def test_a_cut_is_noticed_when_the_server_states_no_length(server, waits):
    server.files["/a"] = ARCHIVE
    server.faults["/a"] = ["cut, no length"] * 2
    rows, tally = scan(f"{server.url}/a")
    assert (len(rows), tally.damage, len(waits)) == (40, {}, 2)


def test_a_file_that_is_cut_on_the_server_keeps_what_it_has(server, waits):
    server.files["/a"] = ARCHIVE[:-40_000]
    rows, tally = scan(f"{server.url}/a")
    assert (len(rows), tally.damage["gzip_cut_off"]) == (39, 1)


def test_waits_grow_until_it_gives_up(server, address, waits):
    server.faults["/bucket/a.wet.gz"] = [503] * 9
    with pytest.raises(MiningError, match=r"503.*gave up after 5 tries"):
        scan(address, network=Network(retries=4))
    assert len(server.requests["/bucket/a.wet.gz"]) == 5
    assert all(2**n <= wait <= 1.5 * 2**n for n, wait in enumerate(waits))


def test_retry_after_is_obeyed(server, waits):
    server.files["/a"] = ARCHIVE
    server.faults["/a"] = [429]
    scan(f"{server.url}/a")
    assert waits == [30]


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_not_retried(server, address, status):
    server.faults["/bucket/a.wet.gz"] = [status]
    with pytest.raises(MiningError, match=str(status)):
        scan(address)
    assert len(server.requests["/bucket/a.wet.gz"]) == 1


def test_s3_without_credentials_points_to_https(monkeypatch, fresh_s3_client):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(MiningError, match=r"needs AWS credentials.*HTTPS"):
        scan("s3://bucket/a.wet.gz")
