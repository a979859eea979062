"""Reading PostgreSQL's settings at every scope."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.schema import HARNESS
from pytest_diagbench.engines.configuration import (
    Override,
    Scope,
    ScopeKind,
    ServerSettings,
    portable,
    spell_number,
)
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Connect, SettingsReader, Shell
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.start_files import StartFiles

_read = partial(resource, "postgres")

_KINDS = "SELECT lower(name), vartype, coalesce(unit, ''), coalesce(boot_val, '') FROM pg_settings"
_IN_FILES = "SELECT lower(name), setting, sourcefile FROM pg_file_settings ORDER BY seqno"
_LOGINS = "SELECT rolname FROM pg_authid WHERE rolcanlogin"
_DATABASES = "SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate"
_READ_AT_START = ("data/postgresql.conf", "data/standby.signal", "data/recovery.signal", "data/backup_label")
# The first is told setting by setting, and the others as host rules.
_TOLD_OTHERWISE = ("data/postgresql.auto.conf", "data/pg_hba.conf", "data/pg_ident.conf")
_SWITCHES = {
    word[:length]: value
    for value, words in {"on": ("true", "yes", "on", "1"), "off": ("false", "no", "off", "0")}.items()
    for word in words
    for length in range(1 + word.startswith("o"), len(word) + 1)
}
_SCOPES: Mapping[str, ScopeKind] = {"login": "login", "tablespace": "tablespace", "routine": "routine"}
_TABLE_SWITCHES = ("autovacuum_enabled", "vacuum_truncate", "vacuum_index_cleanup", "user_catalog_table")


@dataclass
class PostgresSettings(SettingsReader):
    """The settings of the server, and those of its roles, databases, tablespaces, tables and routines."""

    database: str
    pid_file: str

    def read(self, query: Query, shell: Shell, root: str, connect: Connect) -> ServerSettings:
        described = _texts(query, _KINDS)
        spell = partial(_spell, {name: (kind, unit) for name, kind, unit, _ in described}, root)
        in_files = _texts(query, _IN_FILES)
        paths = {posixpath.normpath(path) for *_, path in in_files if path}
        files = StartFiles.read(shell, root, self.pid_file, [*paths, *_READ_AT_START, *_TOLD_OTHERWISE])
        given = [(name, value) for name, value, _ in in_files if name]
        given += [(n.lower().replace("-", "_"), v) for n, v in files.command_options("pg_ctl") if v]
        stored = {name: spell(name, value) for name, value in given}
        built_in = {name: spell(name, value) for name, _, _, value in described}
        running = {name: stored.get(name, value) for name, value in built_in.items()}
        automatic = built_in.keys() - stored.keys()
        for name, value, source in _server_values(query, shell):
            running[name] = spell(name, value)
            (automatic.add if source in ("default", "override") else automatic.discard)(name)
        defaults = {name: value for name, value in built_in.items() if name not in automatic}
        databases = sorted(name for (name,) in _texts(query, _DATABASES))
        overrides, tables, in_views = [], [], []
        for kind, owner, database, part, name, value in self._scoped(query, connect, databases):
            scope = Scope(_SCOPES.get(kind, "table"), owner, database, part)
            if kind == "rows":
                tables.append((scope, int(value)))
            elif kind == "in view":
                in_views.append(scope)
            else:
                overrides.append(Override(scope, name, spell(name, value)))
        return ServerSettings(
            engine="postgres",
            running=running | files.running_limits,
            automatic=tuple(sorted(automatic)),
            stored=stored | files.stored_limits(),
            defaults=defaults | dict.fromkeys(files.running_limits, "unlimited"),
            overrides=tuple(sorted(overrides, key=repr)),
            files=files.checksums(but=_TOLD_OTHERWISE),
            start_checksum=content_hash(files.checksums()),
            logins=tuple(sorted(name for (name,) in _texts(query, _LOGINS))),
            databases=tuple(databases),
            tables=tuple(sorted(tables, key=repr)),
            in_views=tuple(in_views),
        )

    def _scoped(self, query: Query, connect: Connect, databases: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """Yield the kind of scope, its name, database and part, and a setting's name and value."""
        yield from _texts(query, _read("sql/shared_settings.sql"))
        sql = _read("sql/object_settings.sql")
        yield from ((kind, owner, "", *rest) for kind, owner, *rest in _texts(query, sql))
        for database in (name for name in databases if name != self.database):
            # A database that can't be entered is a matter for the graders of objects and access.
            with suppress(SqlError), connect(database) as other:
                yield from ((kind, owner, database, *rest) for kind, owner, *rest in _texts(other, sql))


def _server_values(query: Query, shell: Shell) -> list[list[str]]:
    """Return the name, value and source of each setting whose server-wide value can be seen.

    The harness's own settings and the database's hide some, so a plain connection to a template is asked too.
    Where that is refused, the files stand in for what is hidden.
    """
    sql = _read("sql/server_settings.sql")
    values: list[list[str]] = json.loads(str(query(sql).rows[0][0]))
    plain = f"PGOPTIONS= PGCONNECT_TIMEOUT=5 psql -XAtqw -U {HARNESS} -d template1 -c {shlex.quote(sql)}"
    with suppress(ValueError):
        seen = {name for name, *_ in values}
        values += [row for row in json.loads(shell(plain)) if row[0] not in seen]
    return values


def _texts(query: Query, sql: str) -> list[tuple[str, ...]]:
    return [tuple("" if value is None else str(value) for value in row) for row in query(sql).rows]


def _spell(kinds: Mapping[str, tuple[str, str]], root: str, name: str, value: str) -> str:
    kind, unit = kinds.get(name, ("bool" if name in _TABLE_SWITCHES else "", ""))
    if kind in ("bool", "enum"):
        return _SWITCHES.get(value.lower(), value.lower())
    if kind == "integer" and re.fullmatch(r"0[0-7]+|0[xX][\da-fA-F]+", value):
        value = str(int(value, 16 if "x" in value.lower() else 8))
    return portable(value, root) if kind == "string" else spell_number(portable(value, root), unit)
