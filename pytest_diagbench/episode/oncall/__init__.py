"""The parts of an episode that are particular to an outage in a running application."""
