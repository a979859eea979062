"""Values as MySQL's protocol writes them, in text rows and in a prepared statement's binary form."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from pymysql.constants import FIELD_TYPE

from pytest_diagbench.engines.connection import Row, Value
from pytest_diagbench.engines.wire import Fields, readable

_NULL = 0xFB
_LONGER_NUMBERS = {0xFC: 2, 0xFD: 3, 0xFE: 8}
_INTEGER_SIZES = {
    FIELD_TYPE.TINY: 1,
    FIELD_TYPE.SHORT: 2,
    FIELD_TYPE.YEAR: 2,
    FIELD_TYPE.INT24: 4,
    FIELD_TYPE.LONG: 4,
    FIELD_TYPE.LONGLONG: 8,
}
_FLOAT_SIZES = {FIELD_TYPE.FLOAT: ("<f", 4), FIELD_TYPE.DOUBLE: ("<d", 8)}
_DATES = (FIELD_TYPE.DATE, FIELD_TYPE.DATETIME, FIELD_TYPE.TIMESTAMP)
_UNSIGNED_COLUMN, _UNSIGNED_PARAMETER = 0x20, 0x80


@dataclass(frozen=True)
class WireType:
    """The name and type of a column or a parameter."""

    name: str
    code: int
    is_unsigned: bool


def sized_number(fields: Fields) -> int:
    """Read a length-encoded integer."""
    first = fields.number(1)
    return fields.number(_LONGER_NUMBERS[first]) if first in _LONGER_NUMBERS else first


def sized_text(fields: Fields) -> str:
    """Read a length-encoded string."""
    return readable(fields.take(sized_number(fields)))


def column_type(packet: bytes) -> WireType:
    """Read a column's definition."""
    fields = Fields(packet, "little")
    name = [sized_text(fields) for _ in range(6)][4]
    fields.take(7)
    return WireType(name, fields.number(1), bool(fields.number(2) & _UNSIGNED_COLUMN))


def parameter_type(fields: Fields, *, is_named: bool) -> WireType:
    """Read a parameter's type, which has a name where the client may send query attributes."""
    code, flags = fields.number(1), fields.number(1)
    return WireType(sized_text(fields) if is_named else "", code, bool(flags & _UNSIGNED_PARAMETER))


def text_row(packet: bytes) -> Row:
    """Read a row of a plain query."""
    fields, row = Fields(packet, "little"), list[Value]()
    while fields:
        first = fields.number(1)
        size = fields.number(_LONGER_NUMBERS[first]) if first in _LONGER_NUMBERS else first
        row.append(None if first == _NULL else readable(fields.take(size)))
    return tuple(row)


def binary_row(packet: bytes, columns: Sequence[WireType]) -> Row:
    """Read a row of a prepared statement."""
    fields = Fields(packet[1:], "little")
    nulls = fields.number((len(columns) + 9) // 8) >> 2
    return tuple(None if nulls >> n & 1 else binary_value(fields, one) for n, one in enumerate(columns))


def binary_value(fields: Fields, kind: WireType) -> Value:
    """Read one value in binary form."""
    if kind.code == FIELD_TYPE.NULL:
        return None
    if kind.code in _INTEGER_SIZES:
        return fields.number(_INTEGER_SIZES[kind.code], signed=not kind.is_unsigned)
    if kind.code in _FLOAT_SIZES:
        form, size = _FLOAT_SIZES[kind.code]
        return float(struct.unpack(form, fields.take(size).ljust(size, b"\0"))[0])
    if kind.code not in (*_DATES, FIELD_TYPE.TIME):
        return sized_text(fields)
    parts = Fields(fields.take(fields.number(1)), "little")
    if kind.code == FIELD_TYPE.TIME:
        sign, days = "-" * parts.number(1), parts.number(4)
        return sign + _time(parts, days)
    date = f"{parts.number(2):04}-{parts.number(1):02}-{parts.number(1):02}"
    return date if kind.code == FIELD_TYPE.DATE else f"{date} {_time(parts)}"


def _time(parts: Fields, days: int = 0) -> str:
    whole = f"{days * 24 + parts.number(1):02}:{parts.number(1):02}:{parts.number(1):02}"
    return f"{whole}.{parts.number(4):06}" if parts else whole
