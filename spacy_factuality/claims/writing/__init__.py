"""Findings as a table, as JSONL, as CSV or as a page."""
