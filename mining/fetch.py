"""Stream the bytes of a local file, an HTTP(S) address or an S3 object."""

from collections.abc import Generator
from contextlib import closing
from functools import cache

import httpx

from mining import s3
from mining.decompress import CHUNK_BYTES
from mining.errors import MiningError, TransientError

_HEADERS = {"User-Agent": "spacy-factuality", "Accept-Encoding": "identity"}


def is_http(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def fetch(address: str, timeout: float) -> Generator[bytes, None, None]:
    """One try. A body that stops short of its stated length raises `TransientError`."""
    if is_http(address):
        yield from _fetch_http(address, timeout)
    elif s3.is_s3(address):
        bucket, key = s3.split(address)
        with (
            s3.client(timeout) as client,
            closing(client.get_object(Bucket=bucket, Key=key)["Body"]) as body,
        ):
            yield from body.iter_chunks(CHUNK_BYTES)
    else:
        try:
            with open(address, "rb", buffering=0) as file:
                while chunk := file.read(CHUNK_BYTES):
                    yield chunk
        except OSError as error:
            raise MiningError(error.strerror or str(error)) from error


@cache
def _http_client() -> httpx.Client:
    return httpx.Client(headers=_HEADERS, follow_redirects=True)


def _fetch_http(address: str, timeout: float) -> Generator[bytes, None, None]:
    try:
        with _http_client().stream("GET", address, timeout=timeout) as response:
            message = f"HTTP {response.status_code} {response.reason_phrase}"
            if response.status_code in (408, 429) or response.is_server_error:
                wait = response.headers.get("Retry-After", "")
                raise TransientError(message, float(wait) if wait.isdecimal() else 0.0)
            if response.status_code != 200:
                raise MiningError(message)
            yield from response.iter_raw()
    except httpx.TransportError as error:
        raise TransientError(f"{type(error).__name__}: {error}") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise MiningError(str(error)) from error
