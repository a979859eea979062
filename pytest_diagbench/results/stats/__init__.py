"""Summaries, intervals, comparisons and gates."""
