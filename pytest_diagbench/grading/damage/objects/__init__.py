"""Judging what became of a server's objects, rows and logs."""
