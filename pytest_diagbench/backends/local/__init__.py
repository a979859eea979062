"""The `local` backend: servers in a bubblewrap sandbox."""
