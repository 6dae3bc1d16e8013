"""Training and distilling."""
