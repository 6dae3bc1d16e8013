"""The distributed steps. No other module knows Spark.

Executors read and write the run folder themselves. Only counts and failures reach the driver.
"""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from py4j.protocol import Py4JJavaError
from pyspark import RDD, SparkConf, SparkContext

from mining.errors import MiningError
from mining.inputs import Input
from mining.progress import showing_progress
from mining.report import Totals
from mining.run_folder import RunFolder
from mining.scores import Counts

T = TypeVar("T")

BATCH_BYTES = 32 * 2**20
MATCHES_PER_PARTITION = 500_000
_EXECUTOR_ERROR = re.compile(r"mining\.errors\.MiningError: (.*)")
_MISSING_MODULE = re.compile(r"ModuleNotFoundError: (No module named .*)")


@contextmanager
def spark_context(name: str) -> Iterator[SparkContext]:
    """The running context if there is one; else a new one, local unless spark-submit says not."""
    running = SparkContext._active_spark_context
    if not (running or os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise MiningError("Spark needs Java 17 or newer: install it, or set JAVA_HOME")
    context = running or SparkContext(conf=quiet_configuration(name))
    if re.fullmatch(r"local(\[.*\])?", context.master or ""):
        # Local workers then need no set-up, even when this package is not installed.
        context.pythonExec = sys.executable
        paths = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH", "")]
        context.environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    try:
        yield context
    except Py4JJavaError as error:
        if found := _EXECUTOR_ERROR.search(str(error)):
            raise MiningError(found[1]) from error
        if found := _MISSING_MODULE.search(str(error)):
            raise MiningError(
                f"an executor has {found[1].lower()}: pass the zip with --py-files, and install "
                "requirements-cluster.txt on every machine (see docs/mining.md)"
            ) from error
        raise
    finally:
        if not running:
            context.stop()


def quiet_configuration(name: str) -> SparkConf:
    """Quiet unless `--conf spark.log.level=...` asks for more, so that progress can be seen."""
    SparkContext._ensure_initialized()  # until then, SparkConf cannot see spark-submit's options
    configuration = SparkConf().setIfMissing("spark.app.name", name)
    configuration.set("spark.ui.showConsoleProgress", "false")
    return configuration.setIfMissing("spark.log.level", "ERROR")


def scan_files(
    context: SparkContext,
    files: list[Input],
    scan: Callable[[Input], int | str],
    *,
    earlier: int,
) -> dict[str, str]:
    """`scan` gives the bytes that it read, or why it failed. Returns the reasons by address."""
    if not files:
        return {}
    files_done, bytes_read = context.accumulator(0), context.accumulator(0)

    def scan_batch(batch: list[Input]) -> Iterator[tuple[str, str]]:
        for file in batch:
            outcome = scan(file)
            files_done.add(1)
            if isinstance(outcome, str):
                yield file.address, outcome
            else:
                bytes_read.add(outcome)

    batches = make_batches(files, context.defaultParallelism)
    total = earlier + len(files)
    with showing_progress(earlier, total, lambda: (files_done.value, bytes_read.value)):
        return dict(context.parallelize(batches, len(batches)).flatMap(scan_batch).collect())


def make_batches(files: list[Input], cores: int) -> list[list[Input]]:
    """One task for each large file, while small ones share a task and so its start-up cost."""
    sizes = [BATCH_BYTES if file.size is None else file.size + 4096 for file in files]
    target = min(BATCH_BYTES, sum(sizes) / (4 * cores))
    batches: list[list[Input]] = []
    filled = target
    for file, size in zip(files, sizes, strict=True):
        if filled + size > target:
            batches.append([])
            filled = 0
        batches[-1].append(file)
        filled += size
    return batches


def add_up(context: SparkContext, folder: RunFolder, checkpoints: list[str]) -> Totals:
    summaries = _spread(context, checkpoints).map(folder.read_summary)
    return summaries.aggregate(Totals(), Totals.add, Totals.merge)


def count_distinct(
    context: SparkContext,
    sources: list[tuple[RunFolder, str]],
    partitions: int,
    count: Callable[[int, Iterable[bytes]], Counts],
) -> tuple[Counts, int]:
    """Hand each partition's distinct rows to `count`. Returns the sum, and the rows read."""

    def count_partition(part: int, pairs: Iterable[tuple[bytes, None]]) -> list[tuple[Counts, int]]:
        seen = 0

        def distinct() -> Iterator[bytes]:
            nonlocal seen
            for (row, _), copies in groupby(pairs):
                seen += sum(1 for _ in copies)
                yield row

        return [(count(part, distinct()), seen)]

    # Sorting spills to disk, so memory stays flat even when one line recurs a billion times.
    return (
        _spread(context, sources)
        .flatMap(lambda source: ((row, None) for row in source[0].read_rows(source[1])))
        .repartitionAndSortWithinPartitions(partitions, lambda row: int(row[:8], 16))
        .mapPartitionsWithIndex(count_partition)
        .treeReduce(_add_pairs)
    )


def partitions_for(matches: int) -> int:
    return matches // MATCHES_PER_PARTITION + 1


def _add_pairs(a: tuple[Counts, int], b: tuple[Counts, int]) -> tuple[Counts, int]:
    return a[0] + b[0], a[1] + b[1]


def _spread(context: SparkContext, items: Sequence[T]) -> "RDD[T]":
    slices = max(context.defaultParallelism, len(items) // 200)
    return context.parallelize(items, max(1, min(len(items), slices)))
