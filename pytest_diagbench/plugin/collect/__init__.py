"""Collecting cases as pytest items."""
