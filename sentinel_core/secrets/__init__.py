"""Recognises secrets, and keeps them out of everything that is stored, shown or sent."""
