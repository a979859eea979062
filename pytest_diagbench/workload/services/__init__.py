"""A running application: its traffic, in a process of its own, its jobs and its logs."""
