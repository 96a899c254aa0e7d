"""Installs Sentinel into hosts and takes it out again; the command line."""
