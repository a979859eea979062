"""What only pytest's main process does: the run's folder, its summary and its exit code."""
