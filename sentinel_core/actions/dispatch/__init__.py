"""Decides which code reads an operation, a program or a language."""
