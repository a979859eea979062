"""Incident records as people export them, read and masked for a model."""
