"""The recipe that trains the screening model."""
