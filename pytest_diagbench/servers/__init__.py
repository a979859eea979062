"""A running database server, its sessions, and the templates that it is cloned from."""
