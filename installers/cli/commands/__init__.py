"""One file for each command. None imports another."""
