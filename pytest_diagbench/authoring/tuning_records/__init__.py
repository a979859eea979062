"""Making a result of tuning its case's new record."""
