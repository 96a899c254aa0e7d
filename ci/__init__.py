"""Checks, benchmarks, accuracy evaluation and the training recipe."""
