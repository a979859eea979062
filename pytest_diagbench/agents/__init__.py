"""The agents: those that come with the package, and the ways to run a user's own."""
