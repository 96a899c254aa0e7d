"""Sends findings and heartbeats to an OpenTelemetry collector."""
