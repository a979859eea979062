"""Grading a repair under traffic, through to the next day."""
