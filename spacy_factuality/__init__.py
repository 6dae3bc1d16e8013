"""Tells whether the writer says that an event happened."""
