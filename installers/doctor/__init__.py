"""Finds out whether each installed guard works, and what would cure one that does not."""
