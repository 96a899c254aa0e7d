"""Weighs what an action does against the workspace and the rules."""
