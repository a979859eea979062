"""What a repair harmed."""
