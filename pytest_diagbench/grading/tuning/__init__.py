"""Grading a tuning: its counted cost, its exactness and its space."""
