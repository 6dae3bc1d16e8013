"""The whole job: list the commitments of each report."""

from collections.abc import Iterable

from spacy_factuality.claims.commitments.finder import find_commitments
from spacy_factuality.claims.commitments.records import Listing
from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.reports import Report
from spacy_factuality.io.progress import progress


def list_commitments(reports: Iterable[Report]) -> list[Listing]:
    """The model loads when the first report has been read."""
    listings: list[Listing] = []
    find_events = None
    for number, (name, passages, reporter) in enumerate(reports, 1):
        find_events = find_events or EventFinder()
        with progress(f"Reading report {number:,}", len(passages)) as update:
            found = find_commitments(passages, reporter, find_events, lambda done: update(done, ""))
        listings.append(Listing(name, found))
    return listings
