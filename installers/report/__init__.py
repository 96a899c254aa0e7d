"""Turns audit rows into a summary, a page, and advice on what to do next."""
