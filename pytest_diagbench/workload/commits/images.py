"""A copy of a table's rows, which tells how the table has changed and how to change it back."""

import copy
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from pytest_diagbench.engines.connection import Query, Row
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.tables import TableDefinition, Values
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.workload.commits.changes import Cells, Delta, RowChange

_BUCKETS = 1024
_ROWS_A_READ = 200_000
_ROWS_A_STATEMENT = 100


class TableImage:
    """A table's rows in compressed buckets. Only those whose checksum has changed are read again."""

    def __init__(self, engine: Engine, query: Query, table: TableDefinition, source: str) -> None:
        """Read the table, which `source` names in a statement. Raise `SqlError` if it can't be read."""
        self._engine, self.table, self._source = engine, table, source
        self._sums, self._buckets = self._read(query, table, source, {})

    def refresh(self, query: Query, table: TableDefinition, source: str) -> Delta:
        """Read the table as it is now defined, and return how it has changed since it was last read."""
        is_alike = _layout(table) == _layout(self.table)
        sums, read = self._read(query, table, source, self._sums if is_alike else {})
        delta: Delta = Counter()
        for bucket in read.keys() | (self._sums.keys() - sums.keys()):
            old, new = _lines(self._buckets.pop(bucket, None)), _lines(read.get(bucket))
            gone, added = (old - new, new - old) if is_alike else (old, new)
            delta.subtract(_cells(self.table, line) for line in gone.elements())
            delta.update(_cells(table, line) for line in added.elements())
        self._buckets |= read
        self.table, self._source, self._sums = table, source, sums
        return delta

    def watch(self, query: Query) -> Callable[[], Delta]:
        """Return a function that tells how the table has changed from now on. The image stays as it is."""
        twin = copy.copy(self)
        twin._buckets = dict(self._buckets)
        twin.refresh(query, self.table, self._source)
        return lambda: twin.refresh(query, self.table, self._source)

    def lock(self, query: Query, rows: Sequence[Values]) -> Iterator[Values]:
        """Lock some rows of a table with a key, and yield them as they are now."""
        undo, columns = self._engine.undo, self.table.writable
        texts = ", ".join(map(undo.text_sql, columns))
        for at in range(0, len(rows), _ROWS_A_STATEMENT):
            where = " OR ".join(map(self._where, rows[at : at + _ROWS_A_STATEMENT]))
            for row in query(f"SELECT {texts} FROM {self._source} WHERE {where} {undo.locking_sql}").rows:
                yield {
                    c.sql: None if text is None else str(text) for c, text in zip(columns, row, strict=True)
                }

    def undo_sql(self, changes: Sequence[RowChange]) -> Iterator[str]:
        """Yield the statements that reverse some changes, first those that free a unique value."""
        table, writer = self.table, self._engine.rows
        present = {column.sql for column in table.writable}
        for change in (one for one in changes if one.kind == "INSERT"):
            where = self._where(change.row)
            is_keyed = table.identity and present.issuperset(table.identity)
            one = self._engine.undo.delete_one_sql(self._source, where)
            yield f"DELETE FROM {self._source} WHERE {where}" if is_keyed else one
        for change in changes:
            if change.before and change.after and change.columns:
                # A time that is left out might be stamped anew, by ON UPDATE.
                times = (c.sql for c in table.writable if c.kind == "date" and c.sql in change.before)
                settings = ", ".join(
                    f"{name} = {writer.literal_sql(table.columns[name], change.before[name])}"
                    for name in dict.fromkeys([*change.columns, *times])
                )
                yield f"UPDATE {self._source} SET {settings} WHERE {self._where(change.after)}"
        by_columns = defaultdict(list)
        for change in (one for one in changes if one.kind == "DELETE"):
            row = {name: value for name, value in change.row.items() if name in present}
            by_columns[tuple(row)].append(row)
        for rows in by_columns.values():
            for at in range(0, len(rows), _ROWS_A_STATEMENT):
                yield writer.insert_sql(table, rows[at : at + _ROWS_A_STATEMENT])

    def _where(self, row: Values) -> str:
        table, literal = self.table, self._engine.rows.literal_sql
        if table.identity and all(name in row for name in table.identity):
            return " AND ".join(f"{n} = {literal(table.columns[n], row[n])}" for n in table.identity)
        # By text, since not every type can be compared.
        texts = {self._engine.undo.text_sql(c): row[c.sql] for c in table.writable if c.sql in row}
        return " AND ".join(
            f"{sql} IS NULL" if text is None else f"{sql} = {self._engine.undo.string_sql(text)}"
            for sql, text in texts.items()
        )

    def _read(
        self, query: Query, table: TableDefinition, source: str, known: dict[int, Row]
    ) -> tuple[dict[int, Row], dict[int, bytes]]:
        """Return each bucket's count and checksum, and the rows of those in which these are not `known`."""
        checksum = self._engine.undo.checksum_sql(table.writable)
        key = [table.columns[name] for name in table.identity] or table.writable
        bucket = f"abs(mod({self._engine.undo.checksum_sql(key)}, {_BUCKETS}))"
        found = query(f"SELECT {bucket}, count(*), sum({checksum}) FROM {source} GROUP BY 1").rows
        sums = {int(str(row[0])): row[1:] for row in found}
        texts = [self._engine.undo.text_sql(column) for column in table.writable]
        stale = [number for number in sums if sums[number] != known.get(number)]
        size = max(1, _ROWS_A_READ // max((int(str(count)) for count, _ in sums.values()), default=1))
        read: dict[int, bytes] = {}
        while stale:
            where = f"{bucket} IN ({', '.join(map(str, stale[:size]))})"
            reply = query(self._engine.undo.lines_sql(source, texts, bucket, where))
            if len(reply.rows) < reply.count:  # More than one reply may hold.
                if size == 1:
                    raise HarnessError(f"table {table.name} is too large for a workload to commit to")
                size = max(1, min(size, len(stale)) // 4)
                continue
            lines = defaultdict(list)
            for number, text in reply.rows:
                lines[int(str(number))].append(str(text))
            read |= {number: zlib.compress("\n".join(own).encode(), 1) for number, own in lines.items()}
            del stale[:size]
        return sums, read


def _layout(table: TableDefinition) -> object:
    return table.identity, [(column.sql, column.type) for column in table.writable]


def _lines(bucket: bytes | None) -> Counter[bytes]:
    return Counter(zlib.decompress(bucket).split(b"\n") if bucket else ())


def _cells(table: TableDefinition, line: bytes) -> Cells:
    return tuple(zip((column.sql for column in table.writable), json.loads(line), strict=True))
