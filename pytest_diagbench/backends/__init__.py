"""Where a server runs: the backends, the boxes that they open, and the installation of servers."""
