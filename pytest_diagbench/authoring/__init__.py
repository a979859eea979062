"""Making cases and proving them."""
