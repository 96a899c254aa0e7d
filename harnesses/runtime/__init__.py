"""Carries a payload from a host to the evaluator and the reply back."""
