"""Pricing replies, and adding up what a run spends."""
