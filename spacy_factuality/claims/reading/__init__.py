"""From a report's file to its sentences, and from a file of claims to a list."""
