"""Editors that change a config file's value and leave the rest of its text alone."""
