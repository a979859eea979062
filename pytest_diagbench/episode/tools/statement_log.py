"""The statements of an agent's own driver, as events of the transcript."""

import math
import threading
from collections import deque
from dataclasses import replace
from functools import cache
from itertools import count

from pytest_diagbench.clipping import clip
from pytest_diagbench.engines.connection import Value
from pytest_diagbench.engines.wire import SeenStatement
from pytest_diagbench.episode.events import StatementEvent
from pytest_diagbench.episode.tools.rendering import MAX_OBSERVATION, render_reply
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.servers.statement_tap import StatementSink

MOST_STATEMENTS = 20_000
MOST_CHARACTERS = 16_000_000
LAST_STATEMENTS = 200
"""Past either limit above, only so many more are kept: the last."""
_SHORT_FROM_CHARACTERS = 4_000_000
_SHORT = 400
_LONGEST_PARAMETER = 2000
_MOST_PARAMETERS = 1000


class StatementLog:
    """Adds statements to a transcript from any thread, within limits that a runaway loop can't pass."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._lock = threading.Lock()
        self._numbers = count(1)
        self._count = self._characters = self._overflow = 0
        self._last: deque[StatementEvent] = deque(maxlen=LAST_STATEMENTS)

    def new_sink(self, place: str = "") -> StatementSink:
        """Return what records one connection's statements. `place` follows its account's name."""
        # Not now: a connection may send none, as one does that only cancels another's.
        number = cache(self._numbers.__next__)
        return lambda seen: self._add(seen, number(), seen.account + place)

    def _add(self, seen: SeenStatement, connection: int, account: str) -> None:
        longest = MAX_OBSERVATION if self._characters < _SHORT_FROM_CHARACTERS else _SHORT
        result = "\n".join([*map(render_reply, seen.replies), *filter(None, [seen.error])])
        event = StatementEvent(
            clip(seen.sql, MAX_OBSERVATION),
            clip(result, longest, head_share=0.75).replace("\0", "\\0"),
            is_error=seen.error is not None,
            parameters=[_stored(value) for value in seen.parameters[:_MOST_PARAMETERS]] or None,
            rows=seen.rows,
            duration=None if seen.seconds is None else round(seen.seconds, 3),
            connection=connection,
            account=account,
        )
        with self._lock:
            if self._count < MOST_STATEMENTS and self._characters < MOST_CHARACTERS:
                self._count += 1
                self._characters += len(event.sql) + len(event.result) + len(str(event.parameters))
                self._transcript.add(event)
            else:
                self._overflow += 1
                self._last.append(replace(event, seconds=self._transcript.clock.seconds))

    def close(self) -> None:
        """Add the last statements, if they had to wait."""
        with self._lock:
            if left_out := self._overflow - len(self._last):
                self._last[0] = replace(self._last[0], left_out=left_out)
            self._transcript.events += self._last
            self._last.clear()
            self._overflow = 0


def _stored(value: Value) -> bool | int | float | str | None:
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return clip(str(value), _LONGEST_PARAMETER)
