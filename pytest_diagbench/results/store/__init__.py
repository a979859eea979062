"""A run's records and folder: writing, reading, resuming and merging them."""
