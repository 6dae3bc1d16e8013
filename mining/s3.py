"""The S3 client, and what its errors mean for a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from mining.errors import MiningError, TransientError
from mining.retry import Network

_SCHEMES = ("s3://", "s3a://")
_TRANSIENT_CODES = {"RequestTimeout", "SlowDown", "Throttling"}


def is_s3(address: str) -> bool:
    return address.startswith(_SCHEMES)


def split(address: str) -> tuple[str, str]:
    """The bucket and the key."""
    bucket, _, key = address.partition("://")[2].partition("/")
    return bucket, key


@contextmanager
def client(timeout: float) -> Iterator[Any]:
    """A boto3 client whose errors become `TransientError` or `MiningError`."""
    from botocore import exceptions
    from urllib3.exceptions import HTTPError

    try:
        yield _connect(timeout)
    except exceptions.NoCredentialsError as error:
        raise MiningError(
            "S3 needs AWS credentials and none were found: set them (see docs/mining.md), "
            "or read Common Crawl over HTTPS, which needs none"
        ) from error
    except exceptions.ClientError as error:
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        code = error.response.get("Error", {}).get("Code", "")
        message = f"S3 answered {status} {code}"
        if status >= 500 or status == 429 or code in _TRANSIENT_CODES:
            raise TransientError(message) from error
        raise MiningError(message) from error
    except (
        exceptions.ConnectionError,
        exceptions.HTTPClientError,
        exceptions.IncompleteReadError,
        exceptions.FlexibleChecksumError,
        HTTPError,
    ) as error:
        raise TransientError(f"S3: {error}") from error
    except exceptions.BotoCoreError as error:
        raise MiningError(f"S3: {error}") from error


@cache
def _connect(timeout: float) -> Any:
    import boto3
    from botocore.config import Config

    # boto's own retries can come sooner than a second apart, so ours replace them.
    config = Config(
        connect_timeout=timeout, read_timeout=timeout, retries={"total_max_attempts": 1}
    )
    return boto3.session.Session().client("s3", config=config)


def list_objects(
    bucket: str, prefix: str, network: Network, **options: str
) -> Iterator[dict[str, Any]]:
    """Each page is retried by itself: a crawl's listing has a hundred."""
    request = {"Bucket": bucket, "Prefix": prefix, **options}

    def next_page() -> dict[str, Any]:
        with client(network.timeout) as s3:
            return dict(s3.list_objects_v2(**request))

    while True:
        page = network.retrying(next_page)
        yield from page.get("Contents", [])
        if not page.get("IsTruncated"):
            return
        request["ContinuationToken"] = page["NextContinuationToken"]
