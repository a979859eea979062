"""The tools through which an agent acts."""
