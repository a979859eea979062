"""Who a sandbox runs as, and how much of the host it may take."""

import os
import pwd
import re
import socket
from contextlib import suppress

from pytest_diagbench.backends.host_box import NOBODY
from pytest_diagbench.backends.protocol import MEMORY_BYTES

TASKS = 2048
# systemd allots these to nothing, and they are within the 65,536 ids that a container has.
_SPARE_USERS = range(60578, 61184)
_COUNTS_BY_NAMESPACE = (5, 14)


class Confinement:
    """One sandbox's user and limits.

    The kernel caps tasks by user, so each box needs a user, or a user namespace, of its own.
    """

    def __init__(self) -> None:
        self.user: int | None = None
        """Whom to drop to, under root."""
        self._claim: socket.socket | None = None
        if os.geteuid() == 0:
            self.user = self._claim_user()
            hard = self.user != NOBODY
        else:
            hard = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= _COUNTS_BY_NAMESPACE
        self.bounds = {"tasks": TASKS, "memory": MEMORY_BYTES, "hard": hard}

    def _claim_user(self) -> int:
        """Reserve a user id by an abstract socket, whose name is free again as soon as its holder dies."""
        self._claim = socket.socket(socket.AF_UNIX)
        for user in _SPARE_USERS:
            if not _has_name(user):
                with suppress(OSError):
                    self._claim.bind(f"\0pytest-diagbench-user-{user}")
                    return user
        return NOBODY

    def release(self) -> None:
        """Free the user id for another box."""
        if self._claim:
            self._claim.close()


def _has_name(user: int) -> bool:
    try:
        return bool(pwd.getpwuid(user))
    except KeyError:
        return False
