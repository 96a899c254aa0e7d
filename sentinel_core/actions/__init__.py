"""Reduces a tool call to effects, and judges them by what would be lost or leaked."""
