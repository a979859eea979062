"""Adapting a `psql` script: its commands, its databases, and the settings of another server."""

import re
import secrets
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import ClientError, DumpAdapter, LoadTerms, SqlText
from pytest_diagbench.engines.postgres import dump_guard
from pytest_diagbench.engines.postgres.dump_objects import ForeignObjects
from pytest_diagbench.engines.postgres.dump_roles import DumpRoles
from pytest_diagbench.engines.postgres.dump_supabase import SupabaseAuth
from pytest_diagbench.engines.postgres.dump_syntax import HIDDEN, NAME, literal, name_of, quoted, tolerating
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.errors import CaseError

_read = partial(resource, "postgres")

_ERROR = re.compile(
    r"^psql:<stdin>:(\d+): ((?:ERROR|FATAL|error|invalid command).*?)(?=^psql:|\Z)", re.M | re.S
)
_ROW = re.compile(r"^CONTEXT:  COPY .*?, line (\d+)", re.M)
_EXCERPT = re.compile(r"^LINE \d+: (?:\.\.\.)?(.*?)(?:\.\.\.)?$", re.M)
_CONNECT = re.compile(r"\\c(?:onnect)?(?:\s+-reuse-previous=\w+)?(?:\s+(.*?))?[\s;]*\Z", re.S)
_ARGUMENT = re.compile(r"""(?:"(?:[^"]|"")*"|'(?:[^']|'')*'|[^\s'"])+""")
_DATABASE_ALONE = re.compile(r"dbname='((?:[^'\\]|\\.)*)'")
_MISSING = ("undefined_table", "undefined_object", "undefined_function", "invalid_schema_name")
_NO_SEARCH_PATH = re.compile(r"SELECT pg_catalog\.set_config\('search_path', '', false\)")
# What --clean puts first, to remove what a new server doesn't have.
_CLEANS = r"DROP (?!DATABASE)|ALTER (?!DATABASE).*\bDROP\b|SELECT pg_catalog\.lo_unlink\("
_COPY_IN = r"COPY\b.*\bFROM STDIN\b"


class PostgresDumpAdapter(DumpAdapter):
    """Adapts what `pg_dump`, `pg_dumpall` and `pg_restore` write, and any other script for `psql`."""

    tables_sql = _read("sql/dumps/has_table.sql")
    databases_sql = "SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate ORDER BY 1"
    fixed_database = "template1"
    confined_settings: ClassVar[Mapping[str, str]] = {"dynamic_shared_memory_type": "mmap"}
    remedies = _read("load_remedies.yaml")

    def __init__(self, terms: LoadTerms, build: Build, database: str, query: Query) -> None:
        super().__init__(terms, build, database, query)
        self._roles = DumpRoles(terms, query)
        self._objects = ForeignObjects(build, query, self.notices)
        self._auth = SupabaseAuth(query, self.notices)
        self._user, self._key = terms.login, ""
        self._prepared = {database, "template1"}
        self._is_cleaning = self._may_be_utf8 = self._skips_rows = False
        self._encoding = "UTF8"
        self._last_copy = ""

    @property
    def client_script(self) -> str:
        options = "--no-psqlrc --quiet --set ON_ERROR_STOP=1 --output /dev/null"
        return f"psql {options} --username {self.terms.login} --file -"

    def opening(self) -> bytes:
        return self._restrict().encode()

    def error_in(self, output: str) -> ClientError | None:
        if not (errors := _ERROR.findall(output)):
            return None
        line, message = errors[-1]
        row, excerpt = _ROW.search(message), _EXCERPT.search(message)
        return ClientError(int(line), message, int(row[1]) if row else 0, excerpt[1] if excerpt else "")

    def finishing_sql(self, query: Query, database: str, is_cases: bool) -> str:
        sql = self._roles.taking_back_sql()
        sql += _read("sql/dumps/statement_counters.sql") if is_cases else ""
        if is_cases and self.is_dump and not self.terms.is_owners:
            sql += self._roles.rights_sql()
        if self.is_dump:
            tables = query(_read("sql/dumps/unanalyzed.sql")).rows
            sql += "".join(f"VACUUM ANALYZE {table};\n" for (table,) in tables)
        return sql

    def _adapt(self, piece: Piece) -> bytes:
        if piece.kind == "rows":
            return b"" if self._skips_rows else self._rows(piece)
        if piece.kind == "comment":
            return self._comment(piece.text).encode()
        if need := dump_guard.use_of_the_host(piece):
            self._require_sandbox(piece, need)
        before = self._appended_encoding(piece.text)
        if piece.kind == "inserts":
            return before.encode() + piece.text
        if piece.end and piece.text.startswith(b"INSERT "):
            return before.encode() + piece.text + b";\n"
        if piece.kind == "command":
            return (before + self._command(piece)).encode(errors="surrogateescape")
        sql = SqlText(piece.text, HIDDEN)
        if piece.end and sql.match(_COPY_IN):
            self._last_copy, self.is_dump = f"{piece.origin}:{piece.line}", True
            self._skips_rows = not self._objects.keeps(sql)
            return b"" if self._skips_rows else before.encode() + piece.text + piece.end
        text = self._statement(sql) if piece.end else sql.text
        self.is_dump |= self._roles.has_made_one
        ending = f"{piece.end.decode()}\n" if text else ""
        return (before + text + ending).encode(errors="surrogateescape")

    def _rows(self, piece: Piece) -> bytes:
        if piece.end:
            return piece.text + piece.end + b"\n"
        if piece.is_last and self._is_tools:
            raise CaseError(f"{self._last_copy}: the dump ends in the middle of these rows: it was cut short")
        return piece.text + (b"\\.\n" if piece.text.endswith(b"\n") else b"\n\\.\n") * piece.is_last

    def _comment(self, text: bytes) -> str:
        if re.search(rb"^-- PostgreSQL database (cluster )?dump\r?$", text, re.M):
            self._is_cleaning, self._may_be_utf8 = True, False
        if b"-- PostgreSQL database dump complete" in text:
            self._is_cleaning, self._may_be_utf8 = False, True
        if b"-- PostgreSQL database cluster dump complete" in text and (home := self._home):
            return self._connect(quoted(home), [])
        return ""

    def _appended_encoding(self, text: bytes) -> str:
        """SQL that was appended to a dump in another encoding is taken for UTF-8, if it can be that."""
        if not self._may_be_utf8 or self._encoding == "UTF8" or text.isascii():
            return ""
        try:
            text.decode()
        except UnicodeDecodeError:
            return ""
        self._encoding = "UTF8"
        return "SET client_encoding = 'UTF8';\n"

    # Commands.

    def _command(self, piece: Piece) -> str:
        text = piece.text.decode(errors="surrogateescape")
        if re.match(r"\\(un)?restrict\b", text):
            return ""
        if found := _CONNECT.match(text):
            database, *others = _ARGUMENT.findall(found[1] or "") or ["-"]
            if alone := _DATABASE_ALONE.fullmatch(_argument_value(database)):
                database = quoted(re.sub(r"\\(.)", r"\1", alone[1]))
            if others[1:] or re.search("[=/]", database):
                self._require_sandbox(piece, "\\connect to another server")
                return self._allowed(text)
            return self._connect(database, others)
        if re.match(r"\\copy\b.*\bfrom\s+stdin\b", text, re.I):
            self._last_copy, self._skips_rows = f"{piece.origin}:{piece.line}", False
            return text[1:].rstrip("; \t\r") + ";"
        return self._allowed(text)

    def _allowed(self, command: str) -> str:
        """Let one command through. Without a sandbox, `psql` refuses any that we took for something else."""
        return f"\\unrestrict {self._key}\n" * bool(self._key) + f"{command}\n{self._restrict()}"

    def _restrict(self) -> str:
        # A new key each time, in case the last was swallowed by a quotation and can be read back.
        self._key = "" if self.terms.is_sandboxed else secrets.token_hex(16)
        return f"\\restrict {self._key}\n" * bool(self._key)

    def _connect(self, argument: str, users: list[str]) -> str:
        if self.terms.is_merged:
            return ""
        name = _argument_value(argument)
        name = self._current if name == "-" else name
        lines, self._current = "", name
        if users and users[0] != "-" and not self.terms.is_owners:
            self._user = ADMIN if self._roles.stands_for_admin(_argument_value(users[0])) else users[0]
            lines += "" if self._user.startswith(":") else self._roles.login_sql(_argument_value(self._user))
        if name not in self._databases | self._prepared and not name.startswith(":"):
            lines += _read("sql/dumps/make_database.sql").format(name=literal(name)) + self._allowed(
                "\\gexec"
            )
            self._databases.add(name)
        connect = f"\\connect -reuse-previous=on {argument}"
        if name not in self._prepared and self._is_the_cases and self.terms.accounts:
            self._prepared.add(name)
            self.is_dump = True
            lines += self._allowed(f"{connect} {ADMIN}") + self._roles.default_rights_sql()
        return lines + self._allowed(f"{connect} {self._user}")

    # Statements.

    def _statement(self, sql: SqlText) -> str:
        """Return a statement as it is to run, after any that it needs, or nothing."""
        if _NO_SEARCH_PATH.match(sql.text):
            # The dump's own names are all qualified, and those of appended SQL are not.
            self.is_dump = True
            return ""
        if found := sql.match(r"SET client_encoding\s*(?:=|TO)\s*(?P<name>\S+)"):
            self._encoding = found["name"].strip("'").upper()
        if sql.match(r"CREATE (?:UNLOGGED )?TABLE\b"):
            self._filled.add(self._current)
        if not (self._keeps_database_statement(sql) and self._objects.keeps(sql)):
            return ""
        if not self._roles.keeps(sql, self._is_tools):
            return ""
        if sql.match(r"CREATE\b"):
            self._is_cleaning = False
        before = self._objects.needed_sql(sql)
        if self._is_cleaning and sql.match(_CLEANS):
            return before + tolerating(sql.text, _MISSING)
        before += self._roles.needed_sql(sql)
        before += self._roles.lending_sql(sql) if self._is_tools else ""
        before += self._auth.needed_sql(sql, self.is_dump)
        if self.is_dump and self._objects.may_lack_object_of(sql):
            return before + tolerating(sql.text, _MISSING)
        if self.is_dump and sql.match(
            r"ALTER (?:EVENT TRIGGER|FOREIGN DATA WRAPPER|SUBSCRIPTION) .* OWNER TO"
        ):
            return before + tolerating(sql.text, ("insufficient_privilege",))
        return before + sql.text

    def _keeps_database_statement(self, sql: SqlText) -> bool:
        if found := sql.match(rf"(?P<verb>CREATE|DROP) DATABASE (?:IF EXISTS )?(?P<name>{NAME})"):
            name = name_of(found["name"])
            if self.terms.is_merged or (name in (self._start, "postgres") and name not in self._filled):
                return False
            if found["verb"].upper() == "CREATE":
                self._databases.add(name)
            else:
                sql.replace(r"^\s*DROP DATABASE (?:IF EXISTS )?", "DROP DATABASE IF EXISTS ")
                for names in (self._databases, self._prepared, self._filled):
                    names.discard(name)
        elif self._is_tools or self.terms.is_merged:

            def known(found: dict[str, str]) -> str:
                is_known = name_of(found["name"]) in self._databases | {"template0", "template1"}
                return found[""] if is_known else f"{found['verb']} DATABASE {quoted(self._current)}"

            sql.replace(rf"\b(?P<verb>ALTER|ON|IN) DATABASE (?P<name>{NAME})", known)
        return True


def _argument_value(argument: str) -> str:
    """Return what an argument of `\\connect` stands for. Unlike SQL, it keeps its case."""
    quote = argument[0]
    return argument[1:-1].replace(quote * 2, quote) if quote in "'\"" else argument
