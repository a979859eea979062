"""A database's tables and stored code on one server, and which of that code a table or a job reaches."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from pytest_diagbench.engines.probing import SchemaCode
from pytest_diagbench.engines.tables import Constraint, TableDefinition
from pytest_diagbench.grading.behavior.writes import Write, tokens_of, unquoted, writes_in
from pytest_diagbench.grading.modelled_rows import RowModels
from pytest_diagbench.servers.server import Server


def mentions(text: str, name: str) -> bool:
    """Return whether SQL has a name in it, which may be given with its quotes."""
    return re.search(rf"(?<![\w$]){re.escape(unquoted(name))}(?![\w$])", text, re.IGNORECASE) is not None


class LiveSchema:
    """The tables and programs that a server has now."""

    def __init__(self, server: Server) -> None:
        self.server, self.engine = server, server.engine
        self.models = RowModels(server.engine, server.query, with_views=True)
        self.tables = self.models.tables
        self.programs = server.engine.probing.programs(server.query)
        self._attached = defaultdict(list)
        for program in self.programs:
            self._attached[program.table].append(program)
        self._children = defaultdict(list)
        for table in self.tables.values():
            for key in table.foreign_keys:
                self._children[key.parent].append((table, key))
        self._by_name = defaultdict(list)
        for sql in filter(None, {*self.tables, *self._attached}):
            self._by_name[self.path(sql)[1]].append(sql)

    def path(self, sql: str) -> tuple[str, str]:
        """Return the schema and the name in a qualified name, in lower case."""
        parts = [
            "",
            *(unquoted(token).lower() for token, _, _ in tokens_of(sql, self.engine) if token != "."),
        ]
        return parts[-2], parts[-1]

    def targets(self, write: Write) -> list[str]:
        """Return the tables and views that a write may mean."""
        return [sql for sql in self._by_name.get(write.name, ()) if write.schema in ("", self.path(sql)[0])]

    def attached_to(self, table: str) -> list[SchemaCode]:
        """Return a table's own triggers, policies, rules and partitions."""
        return self._attached.get(table, [])

    def children_of(self, table: str) -> list[tuple[TableDefinition, Constraint]]:
        """Return the foreign keys that point at a table, each with its own table."""
        return self._children.get(table, [])

    def partitions_of(self, table: str) -> list[str]:
        """Return the partitions that are tables of their own, at any depth. A partition is among its own."""
        named = (
            Write("", p.schema.lower(), p.name.lower())
            for p in self.attached_to(table)
            if p.kind == "partition"
        )
        return [
            sql
            for one in named
            for sql in self.targets(one)
            if any(p.kind == "partition" and p.name.lower() == one.name for p in self.attached_to(sql))
        ]

    def rules_of(self, table: str) -> list[str]:
        """Return the text of all that decides which rows a table takes, and what becomes of them."""
        definition = self.tables[table]
        own = _expressions(definition)
        called = [program for text in own for program in self._used_by(text)]
        return list(dict.fromkeys([*own, *(p.text for p in self.reach([*self.attached_to(table), *called]))]))

    def reach(self, programs: Iterable[SchemaCode]) -> list[SchemaCode]:
        """Return these programs, the routines and views that they use, and the triggers that they fire."""
        found = list(dict.fromkeys(programs))
        for program in found:
            if program.kind != "partition":
                written = (sql for write in self._writes(program) for sql in self.targets(write))
                fired = (p for sql in written for p in self.attached_to(sql) if p.kind in ("trigger", "rule"))
                more = dict.fromkeys([*self._used_by(program.text), *fired])
                found += [one for one in more if one not in found]
        return found

    def writes_of(self, programs: Iterable[SchemaCode]) -> set[Write]:
        """Return what these programs, and all that they reach, change. A view stands for its tables."""
        found = [write for program in self.reach(programs) for write in self._writes(program)]
        for write in found:
            views = [p for sql in self.targets(write) for p in self.attached_to(sql) if p.kind == "view"]
            if views and write.verb in ("INSERT", "REPLACE", "UPDATE", "DELETE"):
                below = (name for name in self._by_name if any(mentions(view.text, name) for view in views))
                found += [one for name in below if (one := Write(write.verb, "", name)) not in found]
        return set(found)

    def tables_using(self, used: str) -> set[str]:
        """Return the tables whose rules use a routine or a view, directly or through others."""
        reached = [used]
        users = set()
        for name in reached:
            for program in self.programs:
                if program.kind in ("routine", "view"):
                    is_new = program.name not in reached and mentions(program.text, name)
                    reached += [program.name] * is_new
                elif mentions(program.text, name):
                    users.add(program.table)
            users |= {sql for sql, t in self.tables.items() if mentions(" ".join(_expressions(t)), name)}
        return users & set(self.tables)

    def _writes(self, program: SchemaCode) -> set[Write]:
        schema = program.schema.lower() if self.engine.probing.names_are_local else ""
        found = writes_in(program.text, self.engine) if program.kind != "view" else ()
        return {replace(write, schema=write.schema or schema) for write in found}

    def _used_by(self, text: str) -> list[SchemaCode]:
        code = " ".join(token for token, _, _ in tokens_of(text, self.engine))  # Without comments.

        def is_called(name: str) -> bool:
            called = rf"(?<![\w$]){re.escape(name)}[`\"]? ?\(|CALL (\S+ ?\. ?)?`?{re.escape(name)}(?![\w$])"
            return re.search(called, code, re.IGNORECASE) is not None

        return [
            program
            for program in self.programs
            if (program.kind == "routine" and is_called(program.name))
            or (program.kind == "view" and mentions(code, program.name))
        ]


def _expressions(table: TableDefinition) -> list[str]:
    defaults = [c.default for c in table.columns.values() if c.default and not c.is_counter]
    return [*(constraint.definition for constraint in table.constraints), *defaults]
