"""Runs as text, Markdown and CSV."""
