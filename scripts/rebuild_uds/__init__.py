"""Rebuilds the UDS-IH2 labels from the raw annotations, after Rudinger et al. 2018."""
