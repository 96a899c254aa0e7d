"""Screens text for injected instructions."""
