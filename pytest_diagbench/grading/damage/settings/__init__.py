"""Judging settings by group, at every scope."""
