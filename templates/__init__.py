"""Jinja templates for everything that Sentinel writes into a host."""
