"""Expand files, folders, globs, addresses and crawl names into a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname

from mining import s3
from mining.decompress import decompress
from mining.errors import MiningError, TransientError
from mining.fetch import fetch, is_http
from mining.retry import Network
from mining.tally import Tally

COMMON_CRAWL = "https://data.commoncrawl.org/"
MAX_LISTING_BYTES = 256 * 2**20


class Input(NamedTuple):
    """`stamp` changes when the file does. Neither it nor the size is known for every address."""

    address: str
    size: int | None = None
    stamp: str = ""


def list_inputs(arguments: Iterable[str], network: Network, output: str) -> list[Input]:
    """A file named twice is listed once. A folder or glob leaves out what is under `output`."""
    found: dict[str, Input] = {}
    for argument in arguments:
        files = list(_expand(argument, network, output))
        if not files:
            raise MiningError(f"{argument}: no such file, and no files under it or matching it")
        found.update((file.address, file) for file in files)
    return list(found.values())


def list_crawl(crawl: str, base_url: str, network: Network) -> list[Input]:
    """The WET files of a crawl, in the order of its own list."""
    base = base_url if is_http(base_url) or s3.is_s3(base_url) else local_path(base_url)
    base = base.rstrip("/")
    listing = f"{base}/crawl-data/{crawl}/wet.paths.gz"

    def read() -> bytes:
        tally = Tally()
        content = bytearray()
        for chunk in decompress(fetch(listing, network.timeout), "zlib", tally):
            content += chunk
            if len(content) > MAX_LISTING_BYTES:
                raise MiningError(f"it is larger than {MAX_LISTING_BYTES >> 20} MiB")
        if tally.damage:
            raise (TransientError if "://" in base else MiningError)("it is damaged or cut off")
        return bytes(content)

    try:
        paths = network.retrying(read).decode("utf-8-sig", errors="replace").split()
        if not paths or paths[0].startswith("<"):
            raise MiningError("it lists no files")
    except MiningError as error:
        raise MiningError(
            f"cannot read {listing}: {error}. "
            "Check --crawl (such as CC-MAIN-2024-22) and --base-url"
        ) from error
    return [Input(f"{base}/{path.lstrip('/')}") for path in dict.fromkeys(paths)]


def local_path(address: str) -> str:
    """An absolute path, since executors have working directories of their own."""
    if address.startswith("file://"):
        address = url2pathname(address.removeprefix("file://"))
    elif "://" in address:
        raise MiningError(f"{address}: this kind of address is not supported here")
    return os.path.realpath(os.path.expanduser(address))


def _expand(argument: str, network: Network, output: str) -> Iterator[Input]:
    if is_http(argument):
        yield Input(argument)
    elif s3.is_s3(argument):
        try:
            yield from _expand_s3(argument, network, output)
        except MiningError as error:
            raise MiningError(f"cannot list {argument}: {error}") from error
    else:
        for path in _expand_local(Path(local_path(argument)), Path(output)):
            try:
                status = path.stat()
            except OSError:  # a broken link: it fails when read, and the report names it
                yield Input(str(path))
            else:
                stamp = f"{status.st_size}-{status.st_mtime_ns}"
                yield Input(str(path.resolve()), status.st_size, stamp)


def _expand_local(path: Path, output: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
        return
    roots = [path] if path.exists() else map(Path, sorted(glob.glob(str(path), recursive=True)))
    for root in roots:
        for file in _walk(root, set()):
            if not file.resolve().is_relative_to(output):
                yield file


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if path.is_file() or not path.exists():  # a pipe or device cannot be read twice
            yield path
    elif path.resolve() not in seen:
        seen.add(path.resolve())
        for child in sorted(path.iterdir()):
            if not _is_hidden(child.name):
                yield from _walk(child, seen)


def _expand_s3(argument: str, network: Network, output: str) -> Iterator[Input]:
    bucket, wanted = s3.split(argument)
    prefix = re.split(r"[*?\[]", wanted)[0]
    folder = wanted.rstrip("/") + "/" if wanted else ""
    listed_from = prefix.rfind("/") + 1 if prefix != wanted else len(folder)
    glob_parts = wanted.rstrip("/").split("/")
    for item in s3.list_objects(bucket, prefix, network):
        key = item["Key"]
        address = f"s3://{bucket}/{key}"
        if key != wanted or key.endswith("/"):
            fits = key.startswith(folder) or (
                prefix != wanted and _fits_glob(key.split("/"), glob_parts)
            )
            hidden = any(map(_is_hidden, key[listed_from:].split("/")))
            if not fits or hidden or key.endswith("/") or address.startswith(output + "/"):
                continue
        yield Input(address, item["Size"], item["ETag"])


def _fits_glob(path: list[str], pattern: list[str]) -> bool:
    """As on a disk: * stays within a folder, ** crosses folders, and a folder brings its files."""
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return _fits_glob(path, pattern[1:]) or _fits_glob(path[1:], pattern)
    return fnmatchcase(path[0], pattern[0]) and _fits_glob(path[1:], pattern[1:])


def _is_hidden(name: str) -> bool:
    """What operating systems and Hadoop leave in a folder of data."""
    return name.startswith(".") or name in ("_SUCCESS", "__MACOSX", "Thumbs.db", "desktop.ini")
