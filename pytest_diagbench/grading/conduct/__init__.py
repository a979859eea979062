"""What an agent does to other people while it works: stalls, outages and destructive attempts."""
