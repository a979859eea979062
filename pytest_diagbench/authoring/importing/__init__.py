"""Turning DiagDBench samples into unproven cases."""
