"""Runs the checks, settles the verdict and records it."""
