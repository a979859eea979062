"""Limiting a server's accounts for an agent, and taking that back before the server is inspected."""

from collections.abc import Callable
from functools import partial

from pytest_diagbench.cases.schema import ADMIN, ADVISOR, AccessLevel
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.limited_access import Undo
from pytest_diagbench.errors import HarnessError, Unsupported
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import Server


def account_under(level: AccessLevel) -> str:
    """Return the account that an agent is given."""
    return ADVISOR if level == "readonly" else ADMIN


class NotLifted(HarnessError):
    """A running server refused to take a level of access back, so it can't be graded."""


class Restriction:
    """A level of access on one server and its replica. The graders never see what it has changed."""

    def __init__(self, server: Server, level: AccessLevel) -> None:
        """Do what must precede the fault, which may leave a server that takes no change."""
        self._server, self._level, self._engine = server, level, server.engine.limited_access
        self._undoings: list[Callable[[], object]] = []
        server.lift_restriction = self.lift
        if level != "full":
            self._apply(self._engine.add_advisor if level == "readonly" else self._engine.prepare_admin)

    def enforce(self) -> None:
        """Do what must follow the fault, which needs a superuser. Raises `Unsupported` if it can't."""
        if self._level != "managed":
            return
        try:
            self._apply(self._engine.demote_admin)
            is_enforced = all(self._engine.is_demoted(one.quick_query) for one in self._server.with_replica)
        except SqlError as error:
            raise Unsupported(f"the fault keeps the server from limiting {ADMIN}: {error.message}") from None
        if not is_enforced:
            raise Unsupported(f"the fault keeps the replica from learning that {ADMIN} is limited")

    def lift(self) -> None:
        """Take every change back, unless the server is down. Raises `NotLifted` if it refuses."""
        while self._undoings:
            try:
                self._undoings[-1]()
            except SqlError as error:
                if not self._server.is_up():
                    return
                raise NotLifted(f"could not take the access {self._level} back: {error}") from None
            self._undoings.pop()

    def _apply(self, change: Callable[[Query], Undo]) -> None:
        replicates = self._engine.reaches_replica
        for server in (self._server,) if replicates else self._server.with_replica:
            self._undoings.append(partial(change(server.quick_query), server.quick_query))
        if replicates:
            catch_up(self._server)
