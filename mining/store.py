"""A folder of output, on a disk or on S3. A file appears whole or not at all."""

import io
import os
import shutil
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mining import s3
from mining.errors import MiningError
from mining.fetch import fetch
from mining.inputs import local_path
from mining.retry import Network

UNFINISHED_SUFFIX = ".unfinished"


@dataclass(frozen=True)
class Store(ABC):
    address: str
    network: Network

    @abstractmethod
    def names(self, folder: str = "") -> list[str]:
        """The files directly in a subfolder, as names relative to the store."""

    @abstractmethod
    def delete(self, names: list[str]) -> None: ...

    @abstractmethod
    def write(self, name: str, content: IO[bytes]) -> None:
        """Store all of a seekable file."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]: ...

    def read_bytes(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def write_bytes(self, name: str, content: bytes) -> None:
        self.write(name, io.BytesIO(content))

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, MiningError) as error:
            cause = getattr(error, "strerror", None) or error
            raise MiningError(f"cannot {action} {self.address}/{name}: {cause}") from error


def open_store(address: str, network: Network) -> Store:
    if s3.is_s3(address):
        return S3Store("s3://" + "/".join(s3.split(address)).rstrip("/"), network)
    return LocalStore(local_path(address), network)


class LocalStore(Store):
    def names(self, folder: str = "") -> list[str]:
        path = Path(self.address, folder)
        with self._explained("list", folder):
            if not path.exists():
                return []
            return sorted(Path(folder, file.name).as_posix() for file in os.scandir(path))

    def delete(self, names: list[str]) -> None:
        for name in names:
            with self._explained("delete", name):
                Path(self.address, name).unlink(missing_ok=True)

    def write(self, name: str, content: IO[bytes]) -> None:
        path = Path(self.address, name)
        unfinished = path.with_name(f"{path.name}.{uuid.uuid4().hex}{UNFINISHED_SUFFIX}")
        content.seek(0)
        with self._explained("write", name):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with unfinished.open("wb") as file:
                    shutil.copyfileobj(content, file)
                    file.flush()
                    os.fsync(file.fileno())
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)

    def open(self, name: str) -> IO[bytes]:
        with self._explained("read", name):
            return Path(self.address, name).open("rb")


class S3Store(Store):
    def names(self, folder: str = "") -> list[str]:
        bucket, root = s3.split(self.address + "/")
        prefix = f"{root}{folder}/" if folder else root
        with self._explained("list", folder):
            objects = s3.list_objects(bucket, prefix, self.network, Delimiter="/")
            return sorted(item["Key"].removeprefix(root) for item in objects)

    def delete(self, names: list[str]) -> None:
        for start in range(0, len(names), 1000):  # the most that one request takes
            self._delete_batch(names[start : start + 1000])

    def _delete_batch(self, names: list[str]) -> None:
        bucket, root = s3.split(self.address + "/")
        request = {"Objects": [{"Key": root + name} for name in names]}

        def attempt() -> None:
            with s3.client(self.network.timeout) as client:
                errors = client.delete_objects(Bucket=bucket, Delete=request).get("Errors")
            if errors:
                raise MiningError(f"S3 answered {errors[0]['Code']} for {errors[0]['Key']}")

        with self._explained("delete from", ""):
            self.network.retrying(attempt)

    def write(self, name: str, content: IO[bytes]) -> None:
        bucket, key = s3.split(f"{self.address}/{name}")

        def attempt() -> None:
            content.seek(0)
            with s3.client(self.network.timeout) as client:
                client.put_object(Bucket=bucket, Key=key, Body=content)

        with self._explained("write", name):
            self.network.retrying(attempt)

    def open(self, name: str) -> IO[bytes]:
        # Downloaded whole first, so that a retry cannot hand the caller a row twice.
        copy = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)

        def attempt() -> None:
            copy.seek(0)
            copy.truncate()
            copy.writelines(fetch(f"{self.address}/{name}", self.network.timeout))

        with self._explained("read", name):
            self.network.retrying(attempt)
        copy.seek(0)
        return copy
