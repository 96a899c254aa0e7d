"""The optional Jev judge."""
