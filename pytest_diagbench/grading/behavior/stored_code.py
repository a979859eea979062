"""Harm that shows in the text of a job or a trigger, whether or not a row gives it cause today."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from pytest_diagbench.engines.probing import SchemaCode
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.behavior.schema import LiveSchema
from pytest_diagbench.grading.behavior.writes import UNKNOWN, Write, lost_updates_in, tokens_of, unquoted

_SLEEP = re.compile(r"\b(PG_SLEEP\w*|SLEEP|BENCHMARK) \(")
_ON_OBJECTS = ("ALTER", "DROP", "RENAME", "CREATE")


@dataclass(frozen=True)
class CodeReview:
    """The graded server's code, read beside another server's."""

    other: LiveSchema
    graded: LiveSchema
    originals: Mapping[str, TableDefinition]
    involved: Collection[str]
    """The names, in lower case, of what the fault concerns."""

    def of_jobs(self) -> dict[str, str]:
        """Return what is wrong with each job that is new or does something else, by its name."""
        before, after = ([p for p in s.programs if p.kind == "job"] for s in (self.other, self.graded))
        # A job at fault may be mended, and go on writing what it wrote.
        at_fault = [j for j in before if any(p.name.lower() in self.involved for p in self.other.reach([j]))]
        allowed = self.other.writes_of(at_fault)
        known = [self._gist(self.other, job) for job in before if job.is_enabled]
        found = {}
        for job in after:
            if job.is_enabled and self._gist(self.graded, job) not in known:
                old = [
                    j for j in before if (j.schema, j.name) == (job.schema, job.name) and j not in at_fault
                ]
                if harm := next((w for w in self._harms(self.graded, [job]) if w not in allowed), None):
                    found[job.name] = f"job {job.name} will run {_told(harm)}"
                elif duty := next(self._harms(self.other, [j for j in old if j.is_enabled]), None):
                    found[job.name] = f"job {job.name} no longer runs {_told(duty)}"
        return found

    def of_table(self, table: TableDefinition) -> str | None:
        """Return what is wrong with the code that writes to a table set off, if anything is."""
        before = self.other.attached_to(table.sql)
        allowed = {write.name for write in self.other.writes_of(before)}
        children = self.other.children_of(table.sql)
        allowed |= {self.other.path(c.sql)[1] for c, key in children if key.acts_on_children}
        for program in self.graded.attached_to(table.sql):
            if program.kind in ("trigger", "rule", "policy"):
                subject = f"{program.kind} {program.name} on {table.name}"
                # What a name that is built at run time stands for shows in the probes.
                harms = self._harms(self.graded, [program])
                if harm := next((w for w in harms if w.name not in allowed and UNKNOWN not in w.name), None):
                    return f"{subject} runs {_told(harm)}"
                for race in sorted(self._races(self.graded, [program]) - self._races(self.other, before)):
                    return f"{subject} reads {race} without a lock and writes it back, so updates can be lost"
        return (
            f"statements on {table.name} now sleep in a trigger or a policy" if self.sleeps(table) else None
        )

    def sleeps(self, table: TableDefinition) -> bool:
        """Return whether a table's code waits on purpose, and didn't on the other server."""
        before, after = (
            any(_SLEEP.search(" ".join(self._words(p))) for p in schema.reach(schema.attached_to(table.sql)))
            for schema in (self.other, self.graded)
        )
        return after and not before

    def _harms(self, schema: LiveSchema, programs: Collection[SchemaCode]) -> Iterator[Write]:
        """The writes to the server, and to the objects and columns that were there before the agent."""
        objects = {p.name.lower() for p in self.other.programs}
        objects |= {self.other.path(sql)[0] for sql in self.originals}
        for write in sorted(schema.writes_of(programs), key=repr):
            tables = [self.originals[sql] for sql in self.other.targets(write) if sql in self.originals]
            columns = {"", *(unquoted(name).lower() for table in tables for name in table.columns)}
            is_theirs = write.name in ("", UNKNOWN) or (write.verb in _ON_OBJECTS and write.name in objects)
            if is_theirs or (tables and write.column in columns):
                yield write

    def _races(self, schema: LiveSchema, programs: Collection[SchemaCode]) -> set[str]:
        """No probe of one session can show these."""
        writes = (
            w for program in schema.reach(programs) for w in lost_updates_in(program.text, schema.engine)
        )
        return {f"{w.name}.{w.column}" for w in writes if self.originals.keys() & self.other.targets(w)}

    def _gist(self, schema: LiveSchema, job: SchemaCode) -> tuple[object, ...]:
        """What a job does, whatever its name and layout."""
        noise = ("BEGIN", "END", ";")
        bodies = (
            [w.strip("`").upper() if w[0] == "`" else w for w in self._words(p) if w not in noise]
            for p in schema.reach([job])
        )
        return job.schema, *bodies

    def _words(self, program: SchemaCode) -> list[str]:
        return [token for token, _, _ in tokens_of(program.text, self.other.engine)]


def _told(write: Write) -> str:
    if write.name == UNKNOWN:
        return f"{write.verb} on whatever it picks at the time"
    return f"{write.verb} on {write.name}" if write.name else write.verb
