"""Making, filtering and revising cases."""
