"""On-call cases: outages in a running application."""
