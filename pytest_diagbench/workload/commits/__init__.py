"""Taking back what a workload commits, so that every pass finds the same rows and none is damage."""
