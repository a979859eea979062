"""Fits the weights of the cost in tuning to the processor time that each server uses."""
