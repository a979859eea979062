"""Whether one column type holds every value of another."""

import math
import re
from dataclasses import dataclass

from pytest_diagbench.engines.facts import ColumnType

_INTEGER_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "integer": 32, "bigint": 64}
_FLOAT_BITS = {"real": 24, "float": 24, "double": 53, "double precision": 53}
_LARGE = {"tiny": 2**8 - 1, "": 2**16 - 1, "medium": 2**24 - 1, "long": 2**32 - 1}
_TEXT = ("character", "char", "character varying", "varchar", "bpchar")
# Each holds the values of those before it. MySQL's TIMESTAMP ends in 2038.
_MOMENTS = ("timestamp", "datetime", "timestamp without time zone", "timestamp with time zone")
_LABEL = re.compile(r"'((?:[^']|'')*)'")
_ALSO_HELD = {
    "jsonb": "json",
    "inet": "cidr",
    "bit varying": "bit",
    "time with time zone": "time without time zone",
}
_ALL_OF_UNICODE = ("utf8mb4", "utf16", "utf16le", "utf32", "gb18030")


@dataclass(frozen=True)
class _Type:
    """A type's family, and measures of which a wider type of that family has at least as much."""

    family: str
    room: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()


def holds(new: str, old: str, engine: str, *, without_negatives: bool = False) -> bool:
    """Return whether the type `new` can store all that `old` can, or all of that from zero up."""
    if new.endswith("[]") != old.endswith("[]"):
        return False
    wide, narrow = _parse(new.removesuffix("[]"), engine), _parse(old.removesuffix("[]"), engine)
    if narrow.labels:
        if wide.family == "text":
            return wide.room[0] >= (max if narrow.family == "enum" else sum)(map(len, narrow.labels))
        kept = tuple(label for label in wide.labels if label in narrow.labels)
        return wide.family == narrow.family and kept == narrow.labels
    if (narrow.family, wide.family) == ("date", "moment"):
        return wide.room[0] > _MOMENTS.index("timestamp")
    if wide.family == "any number" and narrow.family in ("number", "float"):
        return True
    if narrow.family not in (wide.family, _ALSO_HELD.get(wide.family)):
        return False
    skipped = 1 if without_negatives and wide.family == "number" else 0
    return all(more >= less for more, less in list(zip(wide.room, narrow.room, strict=True))[skipped:])


def is_same_family(new: str, old: str, engine: str) -> bool:
    """Return whether two types are for the same kind of value, so that one is just narrower."""
    families = {_parse(name, engine).family.removeprefix("any ") for name in (new, old)}
    return len(families) == 1 or families in ({"number", "float"}, {"date", "moment"}, {"text", "enum"})


def compares_alike(new: ColumnType, old: ColumnType) -> bool:
    """Return whether a column keeps every character, and tells the same strings apart."""
    if not (old.character_set and new.character_set):
        return new.collation == old.collation or bool(old.character_set or new.character_set)
    wider = (old.character_set, *_ALL_OF_UNICODE, *(["utf8mb3"] if old.character_set == "latin1" else []))
    is_wider = old.character_set == "ascii" or new.character_set in wider
    return is_wider and _sensitivity(new.collation) == _sensitivity(old.collation)


def _sensitivity(collation: str) -> tuple[bool, bool]:
    """Return whether a MySQL collation ignores case, and accents."""
    ignores_case = collation.endswith("_ci")
    return ignores_case, ignores_case and "_as_" not in collation


def _parse(name: str, engine: str) -> _Type:
    if name.startswith(("enum(", "set(")):
        return _Type(name.partition("(")[0], labels=tuple(_LABEL.findall(name)))
    sizes = [int(size) for size in re.findall(r"(?<=[(,])-?\d+", name)]
    base = re.sub(r"\(.*\)| unsigned| zerofill", "", name)
    size, is_unsigned = sizes[0] if sizes else math.inf, " unsigned" in name
    if base in _INTEGER_BITS:
        span = 2 ** _INTEGER_BITS[base]
        return _Type("number", (0, span - 1, 0) if is_unsigned else (span // 2, span // 2 - 1, 0))
    if base in ("numeric", "decimal"):
        if not sizes:
            return _Type("any number")
        scale = sizes[1] if len(sizes) > 1 else 0
        most = 10 ** (sizes[0] - scale) - 1
        return _Type("number", (0 if is_unsigned else most, most, scale))
    if base in _FLOAT_BITS:
        return _Type("float", (_FLOAT_BITS[base], size))
    if base in _TEXT:
        # PostgreSQL pads a CHAR with spaces, where MySQL takes them off again.
        return _Type("text", (size, base != "character"))
    if large := re.fullmatch(r"(tiny|medium|long|)(text|blob)", base):
        room = _LARGE[large[1]] if engine == "mysql" else math.inf
        return _Type("text" if large[2] == "text" else "binary", (room, True))
    if base in ("binary", "varbinary"):
        return _Type("binary", (size, base == "varbinary"))
    precision = sizes[0] if sizes else 0 if engine == "mysql" else 6
    if base in _MOMENTS:
        return _Type("moment", (_MOMENTS.index(base), precision))
    return _Type(base, (precision if base.startswith(("time", "interval")) else size,))
