"""Settling the doubts about a server's tables and jobs.

What the graded server does differently from a control server is damage, unless the healthy server or one of
the case's fixes does the same, or the fault already did. Those servers are started only to find that out.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Protocol

from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.grading.behavior.database import CODE, DatabaseComparison
from pytest_diagbench.grading.behavior.schema import LiveSchema
from pytest_diagbench.grading.damage.doubts import Doubt
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.servers.server import Server


@dataclass(frozen=True)
class ControlServer:
    """A server whose behavior the graded one may share."""

    start: AbstractContextManager[Server]
    is_faulty: bool = False


class Controls(Protocol):
    """The servers to compare with, none of which starts before it is asked for."""

    def first(self) -> Server:
        """Return one with the rows that the graded server should have."""

    def others(self) -> Iterable[ControlServer]:
        """Return the rest."""


def settle_doubts(
    case: Case,
    relations: Sequence[Relation],
    doubts: Sequence[Doubt],
    graded: Server,
    controls: Controls,
    *,
    repaired: bool,
) -> tuple[Damage, ...]:
    """Return the damage that the doubts turn out to be. Every server is left with the rows that it had.

    `relations` are the original tables of the case's own database. Unless the server is `repaired`, it may
    still do whatever the faulty one does.
    """
    doubts = [doubt for doubt in doubts if doubt.before or doubt.kind not in CODE]
    names = dict.fromkeys([graded.engine.database, *(doubt.database for doubt in doubts)] if doubts else [])
    with ExitStack() as stack:
        comparisons = []
        for name in names:
            if schema := stack.enter_context(_schema_of(graded, name)):
                one = DatabaseComparison(case, relations, doubts, schema, is_own=schema.server is graded)
                if one.needs_control:
                    stack.enter_context(graded.engine.probing.undisturbed(schema.server.query))
                    comparisons.append(one)
        for one in comparisons:
            with _probed(controls.first(), one.database) as sound:
                if sound:
                    one.compare(sound)
        for control in controls.others():
            if not (comparisons := [one for one in comparisons if one.damage()]):
                break
            with control.start as server:
                for one in comparisons:
                    with _probed(server, one.database) as other:
                        if other:
                            one.excuse(other, is_faulty=control.is_faulty, repaired=repaired)
        return tuple(dict.fromkeys(damage for one in comparisons for damage in one.damage()))


@contextmanager
def _schema_of(server: Server, database: str) -> Iterator[LiveSchema | None]:
    """None if the server has no such database."""
    if database == server.engine.database:
        yield LiveSchema(server)
        return
    with server.viewed_in(database) as view:
        yield LiveSchema(view) if view.is_up() else None


@contextmanager
def _probed(server: Server, database: str) -> Iterator[LiveSchema | None]:
    with _schema_of(server, database) as schema, ExitStack() as stack:
        if schema:
            stack.enter_context(server.engine.probing.undisturbed(schema.server.query))
        yield schema
