"""The servers that this process has started, as the host sees them."""

from contextlib import suppress

import psutil


def descendants(program):
    found = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.name() == program and process.status() != psutil.STATUS_ZOMBIE:
                found.add(process)
    return found


def servers(engine):
    """The first process of each."""
    every = descendants({"postgres": "postgres", "mysql": "mysqld"}[engine])
    found = set()
    for process in every:
        with suppress(psutil.Error):
            found |= set() if process.parent() in every else {process}
    return found
