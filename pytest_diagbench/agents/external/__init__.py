"""The user's own agents: a function, a command, or files that were written earlier."""
