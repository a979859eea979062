"""A model that grades the written report."""
