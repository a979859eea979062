"""Whether a workload, a view or a routine still means what it did, on this data and on other data."""
