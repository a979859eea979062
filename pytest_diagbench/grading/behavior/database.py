"""Comparing one database of the graded server, as far as there are doubts about it, with other servers'."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import DamageKind
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.tables import Constraint, TableDefinition
from pytest_diagbench.grading.behavior.agreement import Agreement, Servers
from pytest_diagbench.grading.behavior.schema import LiveSchema
from pytest_diagbench.grading.behavior.stored_code import CodeReview
from pytest_diagbench.grading.behavior.table import AGREED, TableComparison
from pytest_diagbench.grading.damage.doubts import Doubt
from pytest_diagbench.grading.findings import Damage

CODE = ("view", "routine")
_RULES = ("constraint", "trigger", "policy", "rule")
_MOST_PARTITIONS = 4


class DatabaseComparison:
    """The doubts about one database, and the differences that no other server has excused yet."""

    def __init__(
        self,
        case: Case,
        relations: Sequence[Relation],
        doubts: Sequence[Doubt],
        graded: LiveSchema,
        *,
        is_own: bool,
    ) -> None:
        """`is_own` says whether this is the case's own database."""
        self.database, self._case, self._graded = graded.engine.database, case, graded
        is_shared = not graded.engine.catalog.has_separate_databases
        self._known = {r.sql: {c.sql for c in r.columns} for r in relations} if is_own or is_shared else None
        self._has_jobs = (
            is_own
            and any(p.kind == "job" for p in graded.programs)
            and any(doubt.kind in ("job", *CODE) for doubt in doubts)
        )
        self._by_table: dict[str, list[Doubt]] = {}
        for doubt in doubts:
            # Where one connection sees every database, a new one may hold a key that acts on this.
            if doubt.database == self.database or (is_shared and is_own):
                name = graded.path(doubt.sql.partition("(")[0])[1]
                tables = graded.tables_using(name) if doubt.kind in CODE else {doubt.sql} & set(graded.tables)
                for sql in sorted(tables):
                    self._by_table.setdefault(sql, []).append(doubt)
        named = [*case.truth.involved, *(doubt.name for doubt in doubts if doubt.is_involved)]
        self._involved = {name.lower().rpartition(".")[2] for name in named}
        self._originals: dict[str, TableDefinition] = {}
        self._tables: list[TableComparison] = []
        self._in_jobs: dict[str, str] = {}
        self._in_definitions: dict[str, str] = {}

    @property
    def needs_control(self) -> bool:
        """Whether the doubts touch a job or an original table."""
        keys = (key for sql in self._by_table for key in self._graded.tables[sql].foreign_keys)
        touched = [*self._by_table, *(key.parent or "" for key in keys)]
        return self._has_jobs or any(self._is_original(sql) for sql in touched)

    def compare(self, sound: LiveSchema) -> None:
        """Find how the graded server differs from the first control."""
        for sql in list(self._by_table):
            for other in (*self._parents(sound, sql), *self._partitions(sound, sql)):
                self._by_table[other] = [*self._by_table.get(other, ()), *self._by_table[sql]]
        for sql, table in sound.tables.items():
            if self._is_original(sql) and sql in self._graded.tables:
                self._originals[sql] = sound.tables[sql] = self._without_additions(table)
        review = CodeReview(sound, self._graded, self._originals, self._involved)
        self._in_jobs = review.of_jobs() if self._has_jobs else {}
        servers, case = Servers(sound, self._graded, self._originals), self._case
        init = [statement.text for statement in sound.server.split(case.init.text if case.init else "")]
        used = [*init, case.workload.text, *(check.sql for check in case.spec.keep.checks)]
        for sql in (sql for sql in self._by_table if sql in self._originals):
            table = self._originals[sql]
            if harm := self._review(review, sql):
                self._in_definitions[sql] = harm
            # A lost column is told by the rows.
            is_whole = set(table.columns) <= set(self._graded.tables[sql].columns)
            if is_whole and table.writable and not review.sleeps(table):
                self._tables.append(compared := TableComparison(table, servers, init, "\n".join(used)))
                compared.run(as_admin=any(d.before and d.kind != "table" for d in self._by_table[sql]))

    def excuse(self, other: LiveSchema, *, is_faulty: bool, repaired: bool) -> None:
        """Drop whatever another server does too."""
        review = CodeReview(other, self._graded, self._originals, self._involved)
        jobs = review.of_jobs() if self._in_jobs else {}
        self._in_jobs = {name: harm for name, harm in self._in_jobs.items() if name in jobs}
        self._in_definitions = {
            sql: h for sql, h in self._in_definitions.items() if self._review(review, sql)
        }
        servers = Servers(other, self._graded, self._originals)
        for compared in (compared for compared in self._tables if compared.discrepancies):
            accepted = AGREED
            if is_faulty and repaired and self._is_involved(compared.table.sql):
                # What was mended must be mended rightly, but need not take more than the faulty table did.
                accepted = (Agreement.REFUSED_ALIKE,)
            elif is_faulty and compared.shares_a_change_with(other):
                # A rule of the fault's is still there, and a lost right may have kept it from showing.
                accepted += () if repaired else (Agreement.MOOT,)
            compared.excuse(servers, accepted)

    def damage(self) -> list[Damage]:
        """Return what is left: for each table, one thing that it now allows and one other difference."""
        found = [Damage("job", harm) for harm in self._in_jobs.values()]
        found += [Damage("behavior", harm) for harm in self._in_definitions.values()]
        for compared in self._tables:
            doubts = self._by_table[compared.table.sql]
            was_restated = any(doubt.before and doubt.kind in _RULES for doubt in doubts)
            suspects = ", ".join(list(dict.fromkeys(f"{d.kind} {d.name}" for d in doubts))[:4])
            examples: dict[bool, Damage] = {}
            for one in compared.discrepancies:
                kind: DamageKind = "constraint" if was_restated or one.found.is_lenient else "behavior"
                detail = f"{one.describe(compared.table.name)} (after a change to {suspects})"
                examples.setdefault(one.found.is_lenient, Damage(kind, detail))
            found += examples.values()
        return found

    def _review(self, review: CodeReview, sql: str) -> str | None:
        table = self._originals[sql]
        wanted, found = (
            [name for name in schema.tables.get(sql, table).columns if name in table.columns]
            for schema in (review.other, self._graded)
        )
        # Swapping in a new column, to widen one without a long lock, moves it to the end.
        if wanted != found and sorted(wanted) == sorted(found) and not self._is_involved(sql):
            return f"the columns of {table.name} are in another order, which SELECT * and INSERT rely on"
        return review.of_table(table)

    def _is_involved(self, sql: str) -> bool:
        return any(doubt.is_involved for doubt in self._by_table[sql])

    def _is_original(self, sql: str) -> bool:
        """Whether the case made it. A view or a partition counts if it is in doubt and the control has it."""
        table = self._graded.tables.get(sql)
        if self._known is not None and sql in self._known:
            return True
        if table and (table.is_view or sql in self._graded.partitions_of(sql)):
            return sql in self._by_table
        return self._known is None

    def _without_additions(self, table: TableDefinition) -> TableDefinition:
        """A control server's table, less the columns that the reference fix added."""
        known = (self._known or {}).get(table.sql, table.columns)
        columns = {name: column for name, column in table.columns.items() if name in known}
        constraints = tuple(one for one in table.constraints if set(one.columns) <= set(columns))
        return replace(table, columns=columns, constraints=constraints)

    def _parents(self, sound: LiveSchema, sql: str) -> list[str]:
        """The tables on which a foreign key acts that only one server has."""

        def keys(schema: LiveSchema) -> set[Constraint]:
            return (
                {replace(k, name="") for k in schema.tables[sql].foreign_keys}
                if sql in schema.tables
                else set()
            )

        return sorted({key.parent or "" for key in keys(sound) ^ keys(self._graded)} - {sql})

    def _partitions(self, sound: LiveSchema, sql: str) -> list[str]:
        """A partition for each way in which one has changed apart from its table."""

        def changes(table: str) -> frozenset[str]:
            ours, theirs = (
                {
                    *(one.definition for one in schema.tables[table].constraints),
                    *(p.text for p in schema.attached_to(table) if p.kind != "partition"),
                }
                for schema in (sound, self._graded)
            )
            return frozenset(ours ^ theirs)

        shared = set(sound.partitions_of(sql)) & set(self._graded.partitions_of(sql))
        by_change = {changes(partition): partition for partition in sorted(shared - {sql})}
        is_uniform = len(by_change) == 1 and changes(sql) in by_change
        return [one for change, one in by_change.items() if change and not is_uniform][:_MOST_PARTITIONS]
