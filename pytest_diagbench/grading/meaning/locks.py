"""Whether code still locks the rows that it reads. One session alone can't show that, so the text does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.workload.reach import Reach

_CLAUSE = re.compile(r"\bfor (?:(?:no key )?(update)|(?:key )?share)\b|\block in share mode\b", re.I)
_SKIP = re.compile(r"\bskip locked\b", re.I)
_MUTEX = re.compile(r"\bpg_(try_)?advisory_\w*lock\b|\bget_lock\b|\block tables?\b", re.I)
_READ = re.compile(r"\b(select|perform)\b", re.I)


@dataclass(frozen=True)
class LockingRead:
    """A query that locks what it reads."""

    tables: tuple[TableDefinition, ...]
    is_exclusive: bool
    skips: bool
    """Whether it passes over rows that others hold."""

    def __str__(self) -> str:
        clause = ("FOR UPDATE" if self.is_exclusive else "FOR SHARE") + " SKIP LOCKED" * self.skips
        return f"{', '.join(table.name for table in self.tables)} {clause}"

    def is_kept_by(self, sql: str, programs: Sequence[StoredProgram]) -> bool:
        """Return whether `sql` locks as much, takes a mutex, or writes the rows before it reads them."""
        if _MUTEX.search(Reach(sql, programs).text):
            return True
        reads = locking_reads(sql, programs, self.tables)
        if any(read.is_exclusive >= self.is_exclusive and read.skips == self.skips for read in reads):
            return True
        for part in _parts(sql, programs):
            if part.written(self.tables):
                return not reads
            if part.tables(self.tables) and _READ.search(part.texts[0]):
                break
        return False


def locking_reads(
    sql: str, programs: Sequence[StoredProgram], tables: Sequence[TableDefinition]
) -> list[LockingRead]:
    """Return the locking reads of `tables` in `sql` and in the routines that it reaches."""
    return [
        LockingRead(tuple(locked), any(clauses), bool(_SKIP.search(part.text)))
        for part in _parts(sql, programs)
        if (clauses := _CLAUSE.findall(part.text)) and (locked := part.tables(tables))
    ]


def _parts(sql: str, programs: Sequence[StoredProgram]) -> list[Reach]:
    views = [program for program in programs if program.is_view]
    text = Reach(sql, [program for program in programs if program.is_routine]).text
    return [Reach(part, views) for part in text.split(";")]
