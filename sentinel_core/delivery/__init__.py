"""Sends audit rows away."""
