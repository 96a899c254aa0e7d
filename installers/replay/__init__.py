"""Runs the local checks over past transcripts, recording nothing."""
