"""Values for a column, as text: ones near a given value, and ones at the edges of its type."""

import random
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Context, Decimal, InvalidOperation

from pytest_diagbench.engines.tables import ColumnDefinition

NUMERIC = ("number", "decimal", "float")
DATED = ("date", "zoned")
_EXACT = Context(prec=1000)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?(.*)")
_PLAIN = {"date": "2024-01-15", "zoned": "2024-01-15", "time": "12:00:00", "text": "a", "binary": "61"}
_PLAIN_BY_TYPE = {
    r".*\[\]|json.*": "{}",
    "uuid": "12345678-1234-4234-8234-123456789012",
    "inet|cidr": "192.0.2.1",
    ".*range": "empty",
    "year": "2024",
}
_LONGEST = 4000


def plain_value(column: ColumnDefinition) -> str:
    """Return an unremarkable value of the column's type, for when no row shows one."""
    by_type = (value for pattern, value in _PLAIN_BY_TYPE.items() if re.fullmatch(pattern, column.type))
    return column.labels[0] if column.labels else next(by_type, _PLAIN.get(column.kind, "1"))


def shifted(column: ColumnDefinition, text: str, steps: int, *, finely: bool = False) -> str | None:
    """Return a number moved by ones, or a date by days. None for other values.

    With `finely`, a step is the least that the column can tell apart: its last digit, or a second.
    """
    with suppress(InvalidOperation, ValueError, OverflowError):
        if column.kind in NUMERIC and (number := Decimal(text)).is_finite():
            digits = 0 if column.kind == "number" or not finely else column.scale
            step = Decimal(steps).scaleb(-(3 if digits is None else digits))
            moved = _EXACT.add(number, step)
            return format(moved.to_integral_value() if column.kind == "number" else moved, "f")
        if column.kind in DATED and (parts := _MOMENT.fullmatch(text)):
            moment = datetime.fromisoformat(f"{parts[1]} {parts[2] or '00:00'}")
            if column.type == "date":
                return str(moment.date() + timedelta(days=steps))
            return f"{moment + timedelta(seconds=steps if finely else steps * 86400)}{parts[3]}"
        if column.kind == "time":
            moment = datetime.fromisoformat(f"2000-01-02 {text[:8]}")
            return str((moment + timedelta(seconds=steps if finely else steps * 3600)).time())
    return None


def lookalike(column: ColumnDefinition, text: str, seed: int) -> str:
    """Return another value of the same shape, so that a check of its format still holds."""
    chance = random.Random(f"{seed} {text}")
    if column.labels or column.kind == "boolean":
        return chance.choice(column.labels or ("0", "1"))
    alphabets = [string.digits]
    if column.kind == "text" and sum(map(str.isdigit, text)) < 3:
        alphabets += [string.ascii_lowercase, string.ascii_uppercase]
    letters = list(text)
    places = [(at, one) for at, letter in enumerate(text) for one in alphabets if letter in one]
    for at, alphabet in places[-6:] if len(alphabets) == 1 else places[:6]:
        letters[at] = chance.choice(alphabet)
    return "".join(letters) if places else f"{seed}{text}"[: column.length]


def edge_values(column: ColumnDefinition) -> Iterator[str | None]:
    """Yield NULL, and the values at which code about this type of column tends to go wrong."""
    yield None
    yield from column.labels
    if column.kind in NUMERIC:
        yield from ("0", "1", "-1")
        if column.highest:
            yield format(Decimal(column.highest), "f")
    elif column.kind == "boolean":
        yield from ("0", "1")
    elif column.kind == "text":
        yield from ("", "x" * min(column.length or _LONGEST, _LONGEST), "O'Né z"[: column.length])
    elif column.kind in DATED:
        yield from ("1999-12-31", "2024-02-29", "2037-01-01")
    elif column.kind == "time":
        yield from ("00:00:00", "23:59:59")
