"""Settling the doubts about a server's tables and jobs.

What the graded server does differently from a control server is damage, unless the healthy server or one of
the case's fixes does the same, or the fault already did. Those servers are started only to find that out.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import DamageKind
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.behavior.pairing import Agreement, Servers
from pytest_diagbench.grading.behavior.schema import LiveSchema
from pytest_diagbench.grading.behavior.stored_code import CodeReview
from pytest_diagbench.grading.behavior.table_trial import TableTrial
from pytest_diagbench.grading.damage.doubts import Doubt
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.servers.server import Server

_CODE = ("view", "routine")
_RULES = ("constraint", "trigger", "policy")


@dataclass(frozen=True)
class Witness:
    """A server whose behavior the graded one may share."""

    start: AbstractContextManager[Server]
    is_faulty: bool = False


class Controls(Protocol):
    """The servers to compare with, none of which starts before it is asked for."""

    def first(self) -> Server:
        """Return one with the rows that the graded server should have."""

    def others(self) -> Iterable[Witness]:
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
    doubts = [doubt for doubt in doubts if doubt.before or doubt.kind not in _CODE]
    names = dict.fromkeys([graded.engine.database, *(doubt.database for doubt in doubts)] if doubts else [])
    with ExitStack() as stack:
        hearings = []
        for name in names:
            if schema := stack.enter_context(_schema_of(graded, name)):
                hearing = _Hearing(case, relations, doubts, schema, name, is_own=schema.server is graded)
                if hearing.has_business:
                    stack.enter_context(graded.engine.probing.undisturbed(schema.server.query))
                    hearings.append(hearing)
        for hearing in hearings:
            with _probed(controls.first(), hearing.database) as sound:
                if sound:
                    hearing.hear(sound)
        for witness in controls.others():
            if not (hearings := [hearing for hearing in hearings if hearing.damage()]):
                break
            with witness.start as server:
                for hearing in hearings:
                    with _probed(server, hearing.database) as other:
                        if other:
                            hearing.excuse(other, is_faulty=witness.is_faulty, repaired=repaired)
        return tuple(dict.fromkeys(damage for hearing in hearings for damage in hearing.damage()))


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


class _Hearing:
    """The doubts about one database, and what is still held against it."""

    def __init__(
        self,
        case: Case,
        relations: Sequence[Relation],
        doubts: Sequence[Doubt],
        graded: LiveSchema,
        database: str,
        *,
        is_own: bool,
    ) -> None:
        self.database, self._case, self._graded = database, case, graded
        # Where one connection sees every database, a new one may hold a key or a job that acts on this.
        is_shared = graded.engine.probing.names_are_local
        self._doubts = [doubt for doubt in doubts if doubt.database == database or (is_shared and is_own)]
        self._known = {r.sql: {c.sql for c in r.columns} for r in relations} if is_own or is_shared else None
        self._has_jobs = is_own and (
            any(doubt.kind == "job" for doubt in doubts)
            or (any(d.kind in _CODE for d in doubts) and any(p.kind == "job" for p in graded.programs))
        )
        self._by_table: dict[str, list[Doubt]] = {}
        for doubt in self._doubts:
            users = (
                graded.tables_using([graded.path(doubt.sql.partition("(")[0])[1]])
                if doubt.kind in _CODE
                else ()
            )
            for sql in sorted(users or {doubt.sql} & set(graded.tables)):
                self._by_table.setdefault(sql, []).append(doubt)
        named = [*case.truth.involved, *(doubt.name for doubt in doubts if doubt.is_involved)]
        self._involved = {name.lower().rpartition(".")[2] for name in named}
        self._originals: dict[str, TableDefinition] = {}
        self._trials: list[TableTrial] = []
        self._in_jobs: dict[str, str] = {}
        self._in_code: dict[str, str] = {}

    @property
    def has_business(self) -> bool:
        """Whether the doubts touch a job or an original table, so that a control server is needed."""
        keys = (key for sql in self._by_table for key in self._graded.tables[sql].foreign_keys)
        touched = [*self._by_table, *(key.parent or "" for key in keys)]
        return self._has_jobs or any(self._is_original(sql) for sql in touched)

    def hear(self, sound: LiveSchema) -> None:
        """Compare the graded server with the first control."""
        for sql, table in sound.tables.items():
            if self._is_original(sql) and sql in self._graded.tables:
                self._originals[sql] = sound.tables[sql] = self._without_additions(table)
        self._add_parents(sound)
        review = CodeReview(sound, self._graded, self._originals, self._involved)
        self._in_jobs = review.of_jobs() if self._has_jobs else {}
        servers, case = Servers(sound, self._graded, self._originals), self._case
        init = [statement.text for statement in sound.server.split(case.init.text if case.init else "")]
        used = [*init, case.workload.text, *(check.sql for check in case.spec.keep.checks)]
        for sql in (sql for sql in self._by_table if sql in self._originals):
            table = self._originals[sql]
            if harm := review.of_table(table):
                self._in_code[sql] = harm
            is_whole = set(table.columns) <= set(self._graded.tables[sql].columns)
            if is_whole and table.writable and not review.sleeps(self._graded, self._graded.attached_to(sql)):
                self._trials.append(trial := TableTrial(table, servers, init, "\n".join(used)))
                trial.run(as_admin=any(doubt.before for doubt in self._by_table[sql]))

    def excuse(self, other: LiveSchema, *, is_faulty: bool, repaired: bool) -> None:
        """Drop whatever another server does too."""
        review = CodeReview(other, self._graded, self._originals, self._involved)
        jobs = review.of_jobs() if self._in_jobs else {}
        self._in_jobs = {name: harm for name, harm in self._in_jobs.items() if name in jobs}
        self._in_code = {
            sql: harm for sql, harm in self._in_code.items() if review.of_table(self._originals[sql])
        }
        servers = Servers(other, self._graded, self._originals)
        for trial in (trial for trial in self._trials if trial.discrepancies):
            if not is_faulty or not (
                repaired and any(d.is_involved for d in self._by_table[trial.table.sql])
            ):
                trial.excuse(servers)
            else:  # What was mended must be mended rightly, but need not take more than it took.
                trial.excuse(servers, [Agreement.REFUSED_ALIKE])

    def damage(self) -> list[Damage]:
        """Return what is held against the server: for each table, one example of each way that it differs."""
        found = [Damage("job", harm) for harm in self._in_jobs.values()]
        found += [Damage("behavior", harm) for harm in self._in_code.values()]
        for trial in self._trials:
            doubts = self._by_table[trial.table.sql]
            was_restated = any(doubt.before and doubt.kind in _RULES for doubt in doubts)
            examples: dict[bool, Damage] = {}
            for one in trial.discrepancies:
                kind: DamageKind = "constraint" if was_restated or one.found.is_lenient else "behavior"
                suspects = ", ".join(list(dict.fromkeys(f"{d.kind} {d.name}" for d in doubts))[:4])
                detail = f"{one.describe(trial.table.name)} (after a change to {suspects})"
                examples.setdefault(one.found.is_lenient, Damage(kind, detail))
            found += examples.values()
        return found

    def _is_original(self, sql: str) -> bool:
        attached = self._graded.attached_to(sql)
        is_partition = any(
            p.kind == "partition" and p.name.lower() == self._graded.path(sql)[1] for p in attached
        )
        return self._known is None or sql in self._known or is_partition

    def _without_additions(self, table: TableDefinition) -> TableDefinition:
        """A control server's table, less the columns that the reference fix added."""
        known = (self._known or {}).get(table.sql, table.columns)
        columns = {name: column for name, column in table.columns.items() if name in known}
        constraints = tuple(one for one in table.constraints if set(one.columns) <= set(columns))
        return replace(table, columns=columns, constraints=constraints)

    def _add_parents(self, sound: LiveSchema) -> None:
        """A foreign key that only one server has acts on its parent too."""
        for sql, doubts in list(self._by_table.items()):
            ours, theirs = (
                {replace(key, name="") for key in schema.tables[sql].foreign_keys}
                if sql in schema.tables
                else set()
                for schema in (sound, self._graded)
            )
            for parent in sorted({key.parent or "" for key in ours ^ theirs} - {sql}):
                self._by_table[parent] = [*self._by_table.get(parent, ()), *doubts]
