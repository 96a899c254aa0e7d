"""Sentinel's evaluator and SDK. It knows no host."""
