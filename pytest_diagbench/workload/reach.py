"""What some SQL may reach in a database, going by the names in it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition

_COMMENT = re.compile(r"('(?:[^']|'')*')|--[^\n]*|/\*.*?\*/", re.S)
_NAME = r"""(?:"[^"]+"|`[^`]+`|[\w$]+)"""
_WRITE = re.compile(
    rf"\b(?:(?:insert|replace|merge)\s+(?:ignore\s+)?(?:into\s+)?|truncate\s+(?:table\s+)?)((?:{_NAME}\.)?{_NAME})"
    r"|(?<!for )(?<!key )(?<!do )\bupdate\b([^;]*?)\bset\b"
    r"|\bdelete\b([^;]*?)(?:\bwhere\b|;|$)",
    re.I,
)
_NOT_A_WRITE = re.compile(r"\bor\s+replace\b", re.I)
_DYNAMIC = re.compile(r"\bexecute\b", re.I)


def without_comments(sql: str) -> str:
    """Return SQL on one line, with a space for each comment."""
    return " ".join(_COMMENT.sub(lambda found: found[1] or " ", sql).split())


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", name.lower()))


def bare(name: str) -> str:
    """Return a name without its schema or quotes, in lower case."""
    return name.rpartition(".")[2].strip('"`').lower()


class Reach:
    """Some SQL, with the views, routines, triggers and policies that it may set going."""

    def __init__(self, sql: str, programs: Iterable[StoredProgram]) -> None:
        self.programs: list[StoredProgram] = []
        self.texts = [without_comments(sql)]
        self._words = set(re.findall(r"\w+", self.texts[0].lower()))
        left = list(programs)
        while more := [program for program in left if self._reaches(program)]:
            left = [program for program in left if program not in more]
            self.programs += more
            self.texts += [without_comments(program.body) for program in more]
            self._words.update(re.findall(r"\w+", self.text.lower()))

    def _reaches(self, program: StoredProgram) -> bool:
        return self.mentions(program.name) and (program.kind != "trigger" or bool(write_targets(self.text)))

    @property
    def text(self) -> str:
        """The SQL and all the code that it reaches."""
        return "; ".join(self.texts)

    def mentions(self, name: str) -> bool:
        """Return whether a table, a column or a program of this name is spoken of."""
        return _words(bare(name)) <= self._words

    def tables(self, among: Iterable[TableDefinition]) -> list[TableDefinition]:
        """Return the tables that are spoken of."""
        return [table for table in among if self.mentions(table.name)]

    def written(self, among: Iterable[TableDefinition]) -> list[TableDefinition]:
        """Return the tables that may be written. With SQL that is put together at run time, that is all."""
        if _DYNAMIC.search(self.text) and re.search(r"'[^']*\b(insert|update|delete)\b", self.text, re.I):
            return list(among)
        return Reach(write_targets(self.text), (one for one in self.programs if one.is_view)).tables(among)


def written_tables(
    sql: str, programs: Sequence[StoredProgram], tables: Sequence[TableDefinition]
) -> set[str]:
    """Return the tables that `sql` may write, by itself or through routines, triggers and foreign keys."""
    found: set[str] = set()
    while True:
        reach = Reach(sql + "".join(f"; DELETE FROM {table}" for table in found), programs)
        more = {table.sql for table in reach.written(reach.tables(tables))}
        more |= {
            t.sql for t in tables for key in t.foreign_keys if key.acts_on_children and key.parent in more
        }
        if more <= found:
            return found
        found |= more


def write_targets(sql: str) -> str:
    """Return the parts of some SQL that name what it writes."""
    return " ".join("".join(groups) for groups in _WRITE.findall(_NOT_A_WRITE.sub("", sql)))
