"""Keeps an agent from changing, stopping or going around Sentinel."""
