"""What a sentence says of a claim, by word lists and the factuality of its events."""
