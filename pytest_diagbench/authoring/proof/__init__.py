"""Proving that a case is sound, by running it."""
