"""Runs a real host against a scripted model on loopback."""
