"""Capturing, caching and summarizing the telemetry that an agent is given."""
