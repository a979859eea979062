"""The parts of an episode that are particular to the task `tune`."""
