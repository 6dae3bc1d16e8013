"""Checks claims against a report."""
