"""Access, compared as what each login can do to existing data."""
