"""Findings as a table, as JSONL or as a page."""
