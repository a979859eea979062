"""Shifts: several outages of one application as one case."""
