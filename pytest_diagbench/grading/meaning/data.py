"""Taking a control and a candidate through the rounds of other data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.tables import Values
from pytest_diagbench.errors import CaseError
from pytest_diagbench.grading.meaning.caps import caps_in
from pytest_diagbench.grading.meaning.changes import DataChange, changing, spelled_out
from pytest_diagbench.grading.meaning.comparison import MeaningComparison, Witnesses
from pytest_diagbench.grading.meaning.focus import constants_in, find_focus
from pytest_diagbench.grading.meaning.perturbation import Perturbation, Round, kept_by_triggers
from pytest_diagbench.grading.meaning.predicates import Predicates, predicates_of
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.modelled_rows import RowModels
from pytest_diagbench.workload.reach import Reach

_BUCKETS = 4096
_CONVERSION_SECONDS = 60
_LARGEST_LIMIT = 2000


class OtherData:
    """The data on which some SQL is compared: `ours` on the control, and `theirs` on the candidate."""

    def __init__(
        self, control: Side, candidate: Side, ours: str, theirs: str, witnesses: Witnesses | None = None
    ) -> None:
        self._control = control
        self.models = RowModels(control.server.engine, control.server.query)
        self.all_tables = list(self.models.tables.values())
        self._ours, theirs_reach = Reach(ours, control.programs), Reach(theirs, candidate.programs)
        self._both = Reach(f"{self._ours.text}; {theirs_reach.text}", ())
        self.comparison = MeaningComparison(control, candidate, witnesses, self._ours)
        self._kept = kept_by_triggers(control.programs, self.all_tables)
        tables = self._both.tables(self.all_tables)
        # A total that a trigger keeps moves only with the table that it is kept from.
        sources = {
            t.sql for t in control.programs if t.kind == "trigger" and Reach(t.body, ()).written(tables)
        }
        self.tables = [t.sql for t in self.all_tables if t in tables or t.sql in sources]
        self.refusals: list[SqlError] = []
        """Why the candidate refused changes that the control took."""
        self._perturbation: Perturbation | None = None
        self._undo: list[DataChange] = []
        self._make_transactional(candidate)

    def _make_transactional(self, candidate: Side) -> None:
        """A change that one server refuses is rolled back, and MyISAM would keep a part of it there."""
        if not (sql := self._control.server.engine.programs.conversions_sql):
            return
        names = {table.name for table in self.all_tables if table.sql in (*self.tables, *self._kept)}
        conversions = [str(one) for name, one in self._control.server.query(sql).rows if name in names]
        # DDL can't be taken back, so the control follows only where the candidate could go first.
        for conversion in conversions:
            with suppress(SqlError), changing(candidate.server) as session:
                session.run(conversion, timeout=_CONVERSION_SECONDS)
                self.comparison.change([DataChange((conversion,))])

    def predicates(self, sql: str) -> Predicates:
        """Return what some SQL asks of the tables in play."""
        server, tables = self._control.server, [self.models.tables[table] for table in self.tables]
        with self._control.session(ADMIN) as session:

            def evaluate(expression: str) -> str | None:
                with suppress(SqlError, IndexError):
                    session.start("START TRANSACTION READ ONLY", f"SELECT {expression}", roll_back=True)
                    value = session.watch(600, None).rows[0][0]
                    return None if value is None else str(int(value) if isinstance(value, bool) else value)
                return None

            return predicates_of(sql, tables, server.engine.programs.sqlglot_dialect, evaluate)

    def samples(self) -> list[tuple[str, Values]]:
        """Return rows of each kind that the tables in play have, each with its table."""
        found = []
        for table in self.tables:
            model = self.models[table]
            found += [(table, row) for row in [*model.samples, *model.rows[7::40]] if model.rows]
        return found

    def align(self, names: Sequence[str]) -> None:
        """Delete from both servers the rows around those in which the named tables differ."""
        changes = []
        for table in (self.models.tables[t] for t in self.tables if self.models.tables[t].name in names):
            columns = [Column(c.sql, c.kind, True) for c in table.writable]
            row = self._control.server.engine.statements.row_hash_sql(columns)
            bucket = f"mod({row}, {_BUCKETS})"
            sql = f"SELECT {bucket}, count(*), sum({row}) FROM {table.sql} GROUP BY 1"
            with suppress(SqlError):
                ours, theirs = (
                    set(s.server.query(sql).rows) for s in (self._control, self.comparison.candidate)
                )
                if odd := ", ".join(sorted({str(found[0]) for found in ours ^ theirs})):
                    changes.append(DataChange((f"DELETE FROM {table.sql} WHERE {bucket} IN ({odd})",)))
        self.comparison.change(changes)

    def rounds(self, own: Source | None) -> Iterator[Round]:
        """Make the case's `own` changes, and then each round, and yield after each."""
        if own:
            changes = [spelled_out(one.text, self.all_tables) for one in self._control.server.split(own.text)]
            applied = self.comparison.change(changes)
            if applied.impossible and not applied.refused:
                raise CaseError(f"{own.origin}: {applied.impossible[0]}")
            self.refusals += applied.refused if len(applied.done) < len(changes) else []
            self.comparison.may_drift = True
            yield Round()
        asked = self.predicates(self._ours.text)
        focus = find_focus(self.models, self.tables, asked, constants_in(self._control.text))
        both = replace(asked, filters=self.predicates(self._both.text).filters)
        self._perturbation = Perturbation(self.models, focus, both, self._both, self._kept)
        yield from self._make(self._perturbation.rounds())
        added = caps_in(self._both.text) - caps_in(self._ours.text)
        if most := max((limit for limit in added if limit <= _LARGEST_LIMIT), default=0):
            yield from self._make(iter([self._perturbation.crowd(most + 1)]))

    def last_rounds(self, *, wholesale: bool) -> Iterator[Round]:
        """Go on to delete the selected rows or, with `wholesale`, to change and empty whole tables."""
        assert self._perturbation
        yield from self._make(
            self._perturbation.wholesale() if wholesale else iter([self._perturbation.removal()])
        )

    def undo(self) -> None:
        """Take out the rows that the last round added."""
        if self._undo:
            self.comparison.change(self._undo)

    def _make(self, rounds: Iterator[Round]) -> Iterator[Round]:
        for one in rounds:
            applied = self.comparison.change(one.changes)
            self.refusals += applied.refused
            self._undo = [change for change in one.undo if change.after in applied.done]
            if applied.made:
                yield one
