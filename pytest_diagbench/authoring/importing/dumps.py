"""A base database as one stream of SQL that its owner can load."""

import codecs
import csv
import gzip
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from pytest_diagbench.cases.files import read_text
from pytest_diagbench.errors import CaseError

MANIFEST, SCHEMA, POST_LOAD = "manifest.tsv", "schema.sql", "post_load.sql"
_ROWS_A_STATEMENT = 500
_NOT_SQL = {
    b"version https://git-lfs": "this is a Git LFS pointer and not the data; run `git lfs pull`",
    b"PGDMP": "this dump is in pg_dump's custom format; make plain SQL of it with `pg_restore -f FILE`",
    codecs.BOM_UTF16_LE: "this is UTF-16, as PowerShell's > writes it; save it as UTF-8",
    codecs.BOM_UTF16_BE: "this is UTF-16; save it as UTF-8",
}
# The database and its owner are made here. The last is a setting that only newer servers know.
_DONE_HERE = re.compile(
    rb"(?:(?:CREATE DATABASE |USE |ALTER [^\t]* OWNER TO )[^\t;]*;"
    rb"|\\connect [^\t]*|SET transaction_timeout = 0;)\s*"
)
_STRICT_INSERT = b"INSERT /*+ SET_VAR(sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES') */"
_NEW_SCHEMA = re.compile(rb"^CREATE SCHEMA (?!IF NOT EXISTS)")
_FIELD = re.compile(rb"((?:[^\\\t]|\\.)*+)\t", re.DOTALL)
# An escape means the same in a literal as in the file, except before these two.
_IN_A_LITERAL = {b"'": b"\\'", b"\\%": b"%", b"\\_": b"_"}
_SPECIAL = re.compile(rb"\\.|'", re.DOTALL)


def parts_of(base: Path) -> list[Path]:
    """Return the files that a base database is made from."""
    if not base.is_dir():
        return [base]
    tables = [path for _, path in _manifest(base)]
    return [base / MANIFEST, base / SCHEMA, *tables, *filter(Path.exists, [base / POST_LOAD])]


def sql_of(base: Path) -> Iterator[bytes]:
    """Yield a base database's SQL. A dump keeps its line numbers. A folder is DiagDBench's for LOAD DATA."""
    if not base.is_dir():
        yield from _script(base)
        return
    yield from _script(base / SCHEMA)
    yield b"\nSET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO';\n"
    for table, path in _manifest(base):
        rows, insert = (
            map(_values, _records(path)),
            f"INSERT INTO `{table.replace('`', '``')}` VALUES ".encode(),
        )
        while batch := list(islice(rows, _ROWS_A_STATEMENT)):
            yield _strict_unless_utf8(insert + b",".join(batch) + b";\n")
    yield b"SET foreign_key_checks = DEFAULT, sql_mode = DEFAULT;\n"
    if (base / POST_LOAD).exists():
        yield from _script(base / POST_LOAD)


def open_dump(path: Path) -> IO[bytes]:
    """Open a dump as bytes, through gzip if its name ends in `.gz`."""
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _lines(path: Path) -> Iterator[bytes]:
    """Yield a dump's lines undecoded, since it declares its own encoding and may hold binary values."""
    with open_dump(path) as file:
        # A value may end in a carriage return, but only Windows puts one at the end of every line.
        is_crlf = all(line.endswith(b"\r\n") for line in file if line.endswith(b"\n"))
        file.seek(0)
        first = file.readline().removeprefix(codecs.BOM_UTF8)
        if problem := next((text for start, text in _NOT_SQL.items() if first.startswith(start)), None):
            raise CaseError(f"{path}: {problem}")
        for line in chain([first] if first else [], file):
            yield line.replace(b"\r\n", b"\n") if is_crlf else line


def _script(path: Path) -> Iterator[bytes]:
    is_data = False
    for line in _lines(path):
        if is_data or (line.startswith(b"COPY ") and line.rstrip().endswith(b"FROM stdin;")):
            is_data = line.rstrip() != b"\\."
            yield line
        elif line.startswith(b"INSERT INTO `"):
            yield _strict_unless_utf8(line)
        else:
            yield b"\n" if _DONE_HERE.fullmatch(line) else _NEW_SCHEMA.sub(rb"\g<0>IF NOT EXISTS ", line)


def _strict_unless_utf8(insert: bytes) -> bytes:
    """Have MySQL refuse text in the wrong encoding. In a dump's own SQL mode it cuts the value short."""
    try:
        insert.decode()
    except UnicodeDecodeError:
        return insert.replace(b"INSERT", _STRICT_INSERT, 1)
    return insert


def _manifest(base: Path) -> list[tuple[str, Path]]:
    """Return each table with its file. The first line is a heading."""
    tables = []
    rows = csv.reader(read_text(base / MANIFEST).splitlines(), delimiter="\t")
    for number, row in islice(enumerate(rows, 1), 1, None):
        table, name, *_ = [*map(str.strip, row), "", ""]
        if not (table or name):
            continue
        if Path(name).is_absolute() or ".." in Path(name).parts or not (base / name).is_file():
            raise CaseError(f"{base / MANIFEST}:{number}: expected a table, a tab, and a file in this folder")
        tables.append((table, base / name))
    return tables


def _records(path: Path) -> Iterator[bytes]:
    """Yield a table's rows. A backslash before a line's end puts that in the value."""
    record = b""
    for line in _lines(path):
        record += line
        body = record.removesuffix(b"\n")
        if (len(body) - len(body.rstrip(b"\\"))) % 2 == 0:
            yield body
            record = b""
    if record:
        raise CaseError(f"{path}: it ends in the middle of a row")


def _values(record: bytes) -> bytes:
    if not _SPECIAL.search(record):
        return b"('" + record.replace(b"\t", b"','") + b"')"
    return b"(" + b",".join(map(_literal, _FIELD.findall(record + b"\t"))) + b")"


def _literal(field: bytes) -> bytes:
    if field == b"\\N":
        return b"NULL"
    return b"'" + _SPECIAL.sub(lambda found: _IN_A_LITERAL.get(found[0], found[0]), field) + b"'"
