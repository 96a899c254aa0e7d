"""Screens text for injected instructions."""

# The kind of mark under which a conversation remembers what suspect text named.
PLANTED = "planted"
