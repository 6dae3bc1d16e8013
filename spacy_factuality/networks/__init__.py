"""Neural networks over prepared arrays."""
