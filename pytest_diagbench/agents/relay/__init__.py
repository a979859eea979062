"""The relay: the server that an agent takes for its model's provider, and which keeps the record."""
