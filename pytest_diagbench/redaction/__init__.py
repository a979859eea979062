"""Keeping the secrets of the environment out of all that is stored, shown or sent."""
