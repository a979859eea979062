"""Whether the workload works again, at what cost, and with its original meaning."""
