"""Noticing that another session may have committed while the harness was at work."""

from collections.abc import Collection

from pytest_diagbench.cases.schema import HARNESS, TRAFFIC
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.undo import RowRestorer


class OtherWriters:
    """Compares how far a server's sessions have got. It may take a reader for a writer."""

    def __init__(self, undo: RowRestorer) -> None:
        self._undo = undo
        self._harmless = {HARNESS}
        self._earlier: tuple[frozenset[str], int] | None = None

    def start(self, query: Query, *, does_traffic_write: bool) -> None:
        """Note where every session is now."""
        self._harmless = {HARNESS} if does_traffic_write else {HARNESS, TRAFFIC}
        self._earlier = self._read(query, (), 0)

    def are_still(self, query: Query, own: Collection[int] = (), ended: int = 0) -> bool:
        """Return whether nobody can have committed since `start`, but for our own sessions.

        Those are the `own` that are open, and as many as have `ended` since the last call.
        """
        now = self._read(query, own, ended)
        self._earlier = (now[0], now[1] + ended) if now and now == self._earlier else None
        return self._earlier is not None

    def _read(self, query: Query, own: Collection[int], ended: int) -> tuple[frozenset[str], int] | None:
        """Return the others' marks, and their logins so far, which tell of a session that came and went."""
        try:
            rows = query(self._undo.marks_sql).rows
        except SqlError as error:
            if error.lost:
                raise
            return None
        marks = [
            f"{n} {mark}" for n, account, mark, _ in rows if account not in self._harmless and n not in own
        ]
        return (frozenset(marks), int(str(rows[0][3])) - (len(rows) - len(marks)) - ended) if rows else None
