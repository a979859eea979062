"""The role of an `Engine` that limits what an agent's account may do."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Protocol

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.resources import resource

Undo = Callable[[Query], object]
"""Takes a change back."""
LoginFilter = Callable[[bytes], bytes]
"""Takes what a client sends, in any pieces, and returns what may go on to the server."""


class LimitedAccess(Protocol):
    """The changes to accounts behind the levels `readonly` and `managed`. `query` is the harness's own."""

    reaches_replica: bool
    """Whether a change on the primary is replicated. If not, each server needs it."""
    parameters_sql: str
    """A query for the name and value of every parameter."""

    def add_advisor(self, query: Query) -> Undo:
        """Add the account that can only read."""

    def prepare_admin(self, query: Query) -> Undo:
        """Do what must precede the fault, if a demoted `admin` is to end the fault's sessions."""

    def demote_admin(self, query: Query) -> Undo:
        """Leave `admin` its objects, and the rights of a managed service's first account."""

    def is_demoted(self, query: Query) -> bool:
        """Return whether `admin` is no superuser."""

    def after_restart(self, query: Query) -> None:
        """Do again whatever of `demote_admin` a restart has undone."""

    def set_parameter(self, query: Query, name: str, value: str | None) -> bool:
        """Set a parameter for good, or to its default. Return whether it waits for a restart."""

    def login_filter(self, account: str) -> LoginFilter:
        """Return the filter of one connection, after which the server knows no login but `account`."""


def is_settable(engine: str, parameter: str) -> bool:
    """Return whether the access `managed` may set a parameter."""
    lines = resource(engine, "managed_parameters.txt").splitlines()
    patterns = [pattern for line in lines for pattern in line.partition("#")[0].split()]
    return any(fnmatchcase(parameter.lower(), pattern) for pattern in patterns)


def refused_name(account: bytes) -> bytes:
    """Return a name for the server to refuse in place of `account`, so that the client hears why."""
    return b"not allowed: " + account[:18]
