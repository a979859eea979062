"""Which rows of a running application's tables can be compared by checksum: those that nothing may change.

It goes by the text of all that runs, and errs towards taking a table or a column for written.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.requests import example
from pytest_diagbench.engines.catalog import LastingRows, Relation
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.table_rows import read_lasting
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.reach import Reach, bare, write_targets

_REMOVES = re.compile(
    r"(?<!on )(?<!or )(?<!after )(?<!before )\bdelete\b(.*?)(?:\bwhere\b|\breturning\b|$)"
    r"|\b(?:truncate|drop table|rename table|rename to|replace into|merge into)\b([^(]*)"
    r"|\balter table\b([^(]*?)\b(?:rename to|partition)\b",
    re.I,
)
_UPDATES = re.compile(r"(?<!for )(?<!on )\bupdate\b|\bnew\.\w+ ?:?=", re.I)
_ASSIGNS = re.compile(
    r"""(?:\bset|\bupdate|,|\bnew\.) ?(?:\w+\.)?(?:[`"]?(\w+)[`"]?|\(([^()]*)\)) ?:?=""", re.I
)


class ApplicationWrites:
    """What an outage's application, fault and fixes may write on one server."""

    def __init__(self, server: Server, case: Outage) -> None:
        engine, self._server, self._case = server.engine, server, case
        self._programs = engine.programs.programs(server.query)
        self._tables = {sql: t for sql, t in engine.rows.definitions(server.query).items() if not t.is_view}
        shell = "\n".join(job.shell or "" for job in case.application.jobs.values())
        scheduled = [one.text for one in engine.probing.programs(server.query) if one.kind == "job"]
        self._running = [case.workload.text, shell, *case.scripts_named_in(shell), *scheduled]
        self._rules = Reach("; ".join(case.application.invariants.values()), self._programs)

    def by_application(self) -> set[str]:
        """Return the names of the tables that the traffic and the jobs write."""
        return {table.name for table in self._written(self._statements(self._running))}

    def reading_endpoints(self) -> tuple[str, ...]:
        """Return the endpoints that write nothing, and whose requests need no connection of their own."""
        application = self._case.application
        return tuple(
            name
            for service, endpoints in application.services.items()
            for name, one in endpoints.items()
            if not (one.live_only or service in application.on_connect)
            and not self._written(self._statements([example(one)]))
        )

    def is_under_invariant(self, table: str) -> bool:
        """Return whether an invariant or a goal speaks of a table."""
        return self._rules.mentions(table)

    def with_lasting_rows(self, relations: Sequence[Relation]) -> tuple[Relation, ...]:
        """Return the healthy server's tables, with `lasting` set where the invariants judge the rest.

        Those are the tables that the application writes, and those that only the fault or a fix does but
        that an invariant speaks of.
        """
        case = self._case
        steps = [step.sql or step.shell or "" for step in case.outage.all_steps]
        repairs = [*steps, *(fix.source.text for fix in case.fixes if case.spec.task != "tune")]
        statements = self._statements([*self._running, *repairs, *case.scripts_named_in(" ".join(repairs))])
        live = self.by_application()
        live |= {table.name for table in self._written(statements) if self.is_under_invariant(table.name)}
        return tuple(
            replace(one, lasting=self._lasting(one, statements)) if one.name in live else one
            for one in relations
        )

    def _statements(self, texts: Sequence[str]) -> list[str]:
        return Reach("\n;\n".join(texts), self._programs).text.split(";")

    def _named(self, text: str) -> list[TableDefinition]:
        """A view stands for its tables, and a table for those whose foreign keys follow it."""
        found = Reach(text, (one for one in self._programs if one.is_view)).tables(self._tables.values())
        for table in found:
            found += [
                child
                for child in self._tables.values()
                if child not in found
                and any(key.acts_on_children and key.parent == table.sql for key in child.foreign_keys)
            ]
        return found

    def _written(self, statements: Sequence[str]) -> list[TableDefinition]:
        return self._named(" ".join([*map(write_targets, statements), _removed_from(statements)]))

    def _lasting(self, relation: Relation, statements: Sequence[str]) -> LastingRows:
        table = self._tables.get(relation.sql)
        if table is None or table in self._named(_removed_from(statements)):
            return LastingRows()
        updates = [one for one in statements if _UPDATES.search(one)]
        own = [one for one in updates if table in self._named(write_targets(one))]
        stamps = [one for one in updates if "new." in one.lower()] if own else []
        groups = (group for one in (*own, *stamps) for found in _ASSIGNS.findall(one) for group in found)
        assigned = set(re.findall(r"\w+", " ".join(groups).lower()))
        # The server may stamp a time or work out a value whenever a row is updated.
        columns = tuple(
            one.sql
            for one in relation.columns
            if bare(one.sql) not in assigned
            and not (own and (one.is_temporal or table.columns[one.sql].is_generated))
        )
        where, key = "1 = 1", next(iter(table.identity), None)
        if key and key in columns and table.columns[key].kind == "number":
            highest = self._server.query(f"SELECT max({key}) FROM {table.sql}").rows[0][0]
            where = "1 = 0" if highest is None else f"{key} <= {highest}"
        lasting = LastingRows(where, columns)
        rows = read_lasting(self._server, relation, lasting) if columns else None
        return replace(lasting, count=rows.count, checksum=rows.checksum) if rows else LastingRows()


def _removed_from(statements: Sequence[str]) -> str:
    return " ".join("".join(groups) for one in statements for groups in _REMOVES.findall(one))
