"""Labelled and unlabelled text, as training and evaluation read it."""
