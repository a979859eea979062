"""Running the application's SQL against a server, and measuring what it does."""
