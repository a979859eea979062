"""One module for each provider's API."""
