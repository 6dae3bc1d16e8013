"""A mining run from start to finish."""

import tempfile
from functools import cache, partial
from typing import Any

from mining import spark
from mining.errors import MiningError
from mining.inputs import Input
from mining.report import build_report, summarize
from mining.run_folder import RunFolder, checkpoint_name
from mining.scan import PORTABLE_READER, Settings, fastest_reader, scan_file


def mine(
    files: list[Input],
    folder: RunFolder,
    settings: Settings,
    *,
    inputs: list[str],
    portable: bool = False,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Scan the files that `folder` has not finished, write its results, and return the report.

    `inputs` is how the user named the files, for the record.
    """
    to_do = folder.begin(files, settings, overwrite=overwrite)
    resumed = len(files) - len(to_do)
    with spark.spark_context("factuality-mine") as context:
        scan = partial(_scan_and_store, folder=folder, settings=settings, portable=portable)
        failed = spark.scan_files(context, to_do, scan, earlier=resumed)
        checkpoints = [checkpoint_name(file) for file in files if file.address not in failed]
        totals = spark.add_up(context, folder, checkpoints)
        partitions = spark.partitions_for(totals.sums["matches"])
        sources = [(folder, name) for name in checkpoints]
        counts, _ = spark.count_distinct(context, sources, partitions, folder.write_matches)
    report = build_report(
        totals,
        inputs=inputs,
        settings=settings.to_dict(),
        failed=failed,
        resumed=resumed,
        distinct_matches=counts.total(),
        match_files=partitions,
    )
    folder.finish(counts, report)
    return report


@cache
def _check_visible_once(folder: RunFolder) -> None:
    folder.check_visible()


def _scan_and_store(
    file: Input, *, folder: RunFolder, settings: Settings, portable: bool
) -> int | str:
    """Runs on an executor. A bad input fails alone; output that cannot be written stops the run."""
    _check_visible_once(folder)
    reader = PORTABLE_READER if portable else fastest_reader()
    with tempfile.TemporaryFile() as matches:
        try:
            tally, reader = scan_file(file.address, matches, settings, reader, folder.store.network)
        except MiningError as error:
            return str(error)
        except ImportError:
            raise
        except Exception as error:  # one strange file must not cost a run of days
            return f"{type(error).__name__}: {error}"
        folder.write_checkpoint(file, summarize(file.address, tally, reader), matches)
    return tally.bytes_read
