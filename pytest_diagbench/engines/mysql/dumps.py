"""Adapting a `mysql` script: its databases, its definers, and the settings of another server."""

import re
from functools import partial

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import ClientError, DumpAdapter, LoadTerms, SqlText
from pytest_diagbench.engines.mysql import dump_mariadb
from pytest_diagbench.engines.mysql.dump_accounts import NAME, DumpAccounts, name_of, quoted
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.errors import CaseError

_read = partial(resource, "mysql")

_SYSTEM = ("mysql", "sys", "performance_schema", "information_schema")
# The server reads what is between /*! and */, so only those marks are hidden.
_HIDDEN = re.compile(
    r"(?P<blank>/\*!\d*|\*/|/\*.*?\*/|(?:#|--(?=\s))[^\n]*)|'(?>[^'\\]++|\\.)*+'|\"(?>[^\"\\]++|\\.)*+\"|`[^`]*+`",
    re.DOTALL,
)
_ERROR = re.compile(r"^ERROR (?:\d+ )?(?:\(\w+\) )?at line (\d+): (.*)", re.M | re.S)
_NEAR = re.compile(r"near '([^\n]+?)(?:\n|' at line)")
_USE = re.compile(r"(?:(?i:use|connect)|\\[ur])\s+((?:`[^`]*`)+|[^\s;]+)")
_ONLY_SHOWS = re.compile(r"(?i:no\w+|warnings|status)|\\[Wwtnsc#]")
_INSERT = re.compile(rb"^INSERT(?= +(?:IGNORE +)?INTO `)", re.MULTILINE)
_STRICT_INSERT = b"INSERT /*+ SET_VAR(sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES') */"
_DATABASE = rf"(?P<verb>CREATE|DROP|ALTER) (?:DATABASE|SCHEMA) (?:IF (?:NOT )?EXISTS\s*)?(?P<name>{NAME})"
_SETS_A_PATH = r"SET\b.*\b(?:GLOBAL|PERSIST\w*)\b.*(?:_file|_filename|dir|_path|log_error|relay_log)`?\s*:?="


class MysqlDumpAdapter(DumpAdapter):
    """Adapts what `mysqldump` writes, and any other script for `mysql`."""

    tables_sql = "SELECT 1 FROM information_schema.tables WHERE table_schema = database() LIMIT 1"
    databases_sql = (
        f"SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN {_SYSTEM} ORDER BY 1"
    )
    fixed_database = "mysql"
    remedies = _read("load_remedies.yaml")

    def __init__(self, terms: LoadTerms, build: Build, database: str, query: Query) -> None:
        super().__init__(terms, build, database, query)
        self._accounts = DumpAccounts(terms, query)
        self._tablespaces = {"innodb_system", "innodb_file_per_table", "innodb_temporary"}
        self._tablespaces |= {
            str(name) for (name,) in query("SELECT name FROM information_schema.innodb_tablespaces").rows
        }
        self._granted = {database}
        self._delimiter = ";"
        self._sets_autocommit = self._is_mariadbs = False

    @property
    def client_script(self) -> str:
        # In binary mode the client changes no byte, and has no command but DELIMITER and \C.
        options = "--batch --binary-mode --local-infile=0 --max-allowed-packet=1G"
        return f"mysql {options} --user {self.terms.login} >/dev/null"

    def opening(self) -> bytes:
        if self.terms.login != ADMIN and not self.terms.is_owners:
            return b""
        return _read("sql/dumps/opening.sql").encode()

    def closing(self) -> bytes:
        # Exports switch it off and leave it so, and rows added after their last COMMIT would be lost.
        return self._ended(["SET autocommit = 1"] * self._sets_autocommit).encode()

    def error_in(self, output: str) -> ClientError | None:
        if not (found := _ERROR.search(output)):
            return None
        near = _NEAR.search(found[2])
        return ClientError(int(found[1]), found[2], excerpt=near[1] if near else "")

    def finishing_sql(self, query: Query, database: str, is_cases: bool) -> str:
        if not self.is_dump:
            return ""
        tables = query(_read("sql/dumps/unanalyzed.sql")).rows
        analyses = "".join(f"ANALYZE TABLE {quoted(str(table))};\n" for (table,) in tables)
        is_granted = database in self._granted or self.terms.is_owners
        rights = "" if is_granted or not is_cases else self._ended(self._accounts.rights_sql(database), ";")
        return rights + self._ended(self._accounts.definer_rights_sql(database), ";") + analyses

    def _adapt(self, piece: Piece) -> bytes:
        if piece.kind == "comment":
            self._is_mariadbs |= bool(dump_mariadb.SIGN.search(piece.text))
            home = self._home if b"-- Dump completed" in piece.text else None
            return self._ended(self._use(home) if home and home != self._current else []).encode()
        if piece.kind == "command":
            return self._command(piece).encode(errors="surrogateescape")
        if piece.kind == "inserts" or piece.text.startswith(b"INSERT "):
            ending = piece.end + b"\n" if piece.end else b""
            return b"" if self._is_in_system else _strict_unless_utf8(piece.text) + ending
        self.is_dump |= piece.text.startswith(b"/*!")
        sql = SqlText(piece.text, _HIDDEN)
        if sql.match(_SETS_A_PATH):
            self._require_sandbox(piece, "setting a path of the server's")
        statements = self._statement(sql)
        self.is_dump |= self._accounts.has_made_one
        return self._ended(statements).encode(errors="surrogateescape")

    @property
    def _is_in_system(self) -> bool:
        """Whether a dump is at the other server's own tables, which would replace our accounts."""
        return self._is_tools and self._current in _SYSTEM

    def _ended(self, statements: list[str], delimiter: str = "") -> str:
        return "".join(f"{statement}{delimiter or self._delimiter}\n" for statement in statements)

    def _command(self, piece: Piece) -> str:
        text = piece.text.decode(errors="surrogateescape")
        if piece.end:
            self._delimiter = piece.end.decode()
            return f"DELIMITER {self._delimiter}\n"
        if found := _USE.match(text):
            return self._ended(self._use(name_of(found[1].removesuffix(self._delimiter))))
        if found := re.match(r"(?:(?i:charset)|\\C)\s+(\w+)", text):
            return f"\\C {found[1]}\n"
        if _ONLY_SHOWS.match(text):
            return ""
        raise CaseError(
            f"{piece.origin}:{piece.line}: `{text.split()[0]}` is not run, since a set-up can't use "
            "the client's shell or files; take it out"
        )

    def _use(self, name: str) -> list[str]:
        if self.terms.is_merged and name not in _SYSTEM:
            name = self._start
        self._current = name
        if self._is_in_system:
            self.notices[f"the database {name} is left out, with any accounts that it holds"] = None
            return []
        return [*self._database_sql(name), f"USE {quoted(name)}"]

    def _database_sql(self, name: str) -> list[str]:
        """Return what makes a database that the script goes to, and lets the case's accounts use it."""
        if name in _SYSTEM:
            return []
        needed = [] if name in self._databases else [f"CREATE DATABASE IF NOT EXISTS {quoted(name)}"]
        self._databases.add(name)
        if name not in self._granted and self._is_the_cases:
            self._granted.add(name)
            self.is_dump = True
            needed += self._accounts.rights_sql(name)
        return needed

    def _statement(self, sql: SqlText) -> list[str]:
        """Return a statement as it is to run, after any that it needs, or nothing."""
        if not sql.code.strip():
            return []
        if found := sql.match(_DATABASE):
            return self._about_database(sql, found["verb"].upper(), name_of(found["name"]))
        if sql.match(r"SET\b"):
            self._sets_autocommit |= bool(sql.find(r"\bautocommit\b"))
            if sql.match(r"SET @@GLOBAL\.GTID_PURGED\b"):
                return []
            # Dumps of 5.7 have a mode that 8.0 has dropped.
            return [re.sub(r"NO_AUTO_CREATE_USER,|,?NO_AUTO_CREATE_USER", "", sql.text)]
        is_replicas = sql.match(
            r"CHANGE (?:MASTER|REPLICATION SOURCE) TO\b|(?:START|STOP) (?:SLAVE|REPLICA)\b"
        )
        if self._is_in_system or (self._is_tools and is_replicas):
            return []
        if found := sql.match(rf"CREATE TABLESPACE (?P<name>{NAME})"):
            self._tablespaces.add(name_of(found["name"]))
        if found := sql.match(rf"CREATE TABLE (?:IF NOT EXISTS )?(?:(?P<database>{NAME})\.)?"):
            self._filled.add(name_of(found["database"]) if found["database"] else self._current)
            self._place_table(sql)
            if self._is_mariadbs:
                dump_mariadb.translate_table(sql)
        self._replace_collations(sql)
        return [*self._accounts.needed_sql(sql, self._current), sql.text]

    def _about_database(self, sql: SqlText, verb: str, name: str) -> list[str]:
        if self._is_tools and name in _SYSTEM:
            return []
        self._replace_collations(sql)
        sql.replace(r"\bENCRYPTION\s*=?\s*'_'", "ENCRYPTION='N'")
        is_option = name.upper() in ("DEFAULT", "CHARACTER", "CHARSET", "COLLATE", "READ", "ENCRYPTION")
        # A dump of one database names it only in the ALTER DATABASE around its routines.
        is_unknown = verb == "ALTER" and name not in self._databases and self._is_tools
        if (self.terms.is_merged or is_unknown) and not is_option:
            name = self._start if self.terms.is_merged else self._current
            named = rf"(?:DATABASE|SCHEMA) (?:IF (?:NOT )?EXISTS\s*)?{NAME}"
            sql.replace(named, lambda _: f"DATABASE {quoted(name)}")
        if name == self._start and verb != "ALTER" and (self.terms.is_merged or name not in self._filled):
            options = sql.find(r"\b(?:CHARACTER SET|CHARSET|COLLATE)\s*=?\s*(?:\w+|'_*')")
            return (
                [f"ALTER DATABASE {quoted(name)} {' '.join(one[''] for one in options)}"] if options else []
            )
        if verb == "CREATE":
            self._databases.add(name)
        elif verb == "DROP":
            sql.replace(r"\b(?:DATABASE|SCHEMA) (?!\s|IF\b)", "DATABASE IF EXISTS ")
            self._databases.discard(name)
            self._filled.discard(name)
        return [sql.text]

    def _place_table(self, sql: SqlText) -> None:
        """Keep a table in the data folder, unencrypted: there is no other disk here, and no keyring."""

        def tablespace(found: dict[str, str]) -> str:
            return found[""] if name_of(found["name"]) in self._tablespaces else " "

        sql.replace(r"\bTABLESPACE\s*=?\s*(?P<name>`_*`)", tablespace)
        sql.replace(r"\b(?:DATA|INDEX) DIRECTORY\s*=?\s*'_*'", "")
        sql.replace(r"\bENCRYPTION\s*=?\s*'_'", "ENCRYPTION='N'")

    def _replace_collations(self, sql: SqlText) -> None:
        """Put the nearest of MySQL's collations in the place of MariaDB's default ones."""
        sql.replace(r"\butf8mb4_uca1400_(?P<sensitivity>ai_ci|as_ci|as_cs)\b", "utf8mb4_0900_{sensitivity}")
        sql.replace(r"\butf8mb3_uca1400_ai_ci\b", "utf8mb3_unicode_ci")


def _strict_unless_utf8(inserts: bytes) -> bytes:
    """Have MySQL refuse text in the wrong encoding. In a dump's own SQL mode it cuts the value short."""
    try:
        inserts.decode()
    except UnicodeDecodeError:
        return _INSERT.sub(_STRICT_INSERT, inserts)
    return inserts
