"""Stored episodes as training examples."""
