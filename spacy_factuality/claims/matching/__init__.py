"""What a claim and a passage have in common, and where they differ."""
