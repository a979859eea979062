"""DiagDBench's folder of tab-separated tables for MySQL, as one script."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pytest_diagbench.cases.dumps.dump import pieces_of, read_script, refuse_archive
from pytest_diagbench.cases.dumps.opening import script_chunks
from pytest_diagbench.cases.dumps.script import flattened, place_mark, whole_lines
from pytest_diagbench.cases.files import read_text
from pytest_diagbench.errors import CaseError

MANIFEST, SCHEMA, POST_LOAD = "manifest.tsv", "schema.sql", "post_load.sql"
_ROWS_A_STATEMENT = 500
_FIELD = re.compile(rb"((?>[^\\\t]|\\.)*+)\t", re.DOTALL)
# An escape means the same in a literal as in the file, except before these two.
_IN_A_LITERAL = {b"'": b"\\'", b"\\%": b"%", b"\\_": b"_"}
_SPECIAL = re.compile(rb"\\.|'", re.DOTALL)


def parts_of(folder: Path) -> list[Path]:
    """Return the files that a folder's database is made from."""
    tables = [path for _, path in _manifest(folder)]
    return [folder / MANIFEST, folder / SCHEMA, *tables, *filter(Path.exists, [folder / POST_LOAD])]


def sql_of(folder: Path) -> Iterator[bytes]:
    """Yield the SQL that makes a folder's database."""
    yield from _script(folder / SCHEMA)
    yield b"\nSET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO';\n"
    for table, path in _manifest(folder):
        rows, insert = (
            map(_values, _records(path)),
            f"INSERT INTO `{table.replace('`', '``')}` VALUES ".encode(),
        )
        line = 1
        while batch := list(islice(rows, _ROWS_A_STATEMENT)):
            statement = insert + b",".join(batch) + b";\n"
            yield place_mark(str(path), line) + statement
            line += len(batch) + statement.count(b"\n") - 1
    yield b"SET foreign_key_checks = DEFAULT, sql_mode = DEFAULT;\n"
    if (folder / POST_LOAD).exists():
        yield from _script(folder / POST_LOAD)


def _script(path: Path) -> Iterator[bytes]:
    return flattened(pieces_of(read_script(path, "mysql"), "mysql", refuse_archive))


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
    for line in (one for lines in whole_lines(script_chunks(path)) for one in io.BytesIO(lines)):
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
