"""How a server is configured at every scope, in the same shape for both engines.

A value is text in one spelling: `on` or `off`, a plain number, or an amount in its largest whole unit.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

ScopeKind = Literal["login", "hook", "next hook", "routine", "tablespace", "table"]

_SIZES = {"TB": 1 << 40, "GB": 1 << 30, "MB": 1 << 20, "kB": 1 << 10, "B": 1}
_DURATIONS = {"d": 86_400_000, "h": 3_600_000, "min": 60_000, "s": 1000, "ms": 1, "us": 0.001}
_AMOUNT = re.compile(
    rf"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*({'|'.join(_SIZES | _DURATIONS)})?\s*"
)
_PASSWORD = re.compile(r"(?i)(password\s*=\s*|identified\b.*?\bby\s+)('(?:[^'\\]|\\.)*'|\S+)")


@dataclass(frozen=True)
class Scope:
    """Where a value is set, if not for the whole server."""

    kind: ScopeKind
    """A `login` is a role, a database, both or neither. A hook runs on connecting, now or after a restart."""
    name: str = ""
    database: str = ""
    part: str = ""
    """A table's partition, column, sequence or TOAST table, in words."""

    @property
    def whole(self) -> "Scope":
        """The table that this is a part of, or else itself."""
        return replace(self, part="")

    def __str__(self) -> str:
        if self.kind == "login":
            parts = [self.name and f"role {self.name}", self.database and f"database {self.database}"]
            return " in ".join(filter(None, parts)) or "all roles"
        if self.kind in ("hook", "next hook"):
            return f"the sessions that run {self.name}"
        where = f" in database {self.database}" if self.database else ""
        return f"{self.part and f'{self.part} of '}{self.kind} {self.name}{where}"


@dataclass(frozen=True)
class Override:
    """A value that holds in one scope. A table's options are overrides too."""

    scope: Scope
    name: str
    value: str


@dataclass(frozen=True)
class ServerSettings:
    """Every setting of one server, and the files that it starts from.

    A name such as `optimizer_switch:mrr` is one member of a setting that has several.
    """

    engine: str = ""
    running: Mapping[str, str] = field(default_factory=dict)
    automatic: tuple[str, ...] = ()
    """The running values that nobody has set. Some depend on the host."""
    stored: Mapping[str, str] = field(default_factory=dict)
    """What the files hold, whether or not the server has read it."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """The built-in values of those that are not automatic."""
    overrides: tuple[Override, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    """A checksum of each configuration file and command, by its path below the server's root."""
    start_checksum: str = ""
    """Of all that a start reads, apart from `stored`."""
    logins: tuple[str, ...] = ()
    databases: tuple[str, ...] = ()
    tables: tuple[tuple[Scope, int], ...] = ()
    """Each table, with an estimate of its rows where the engine's upkeep depends on that."""
    in_views: tuple[Scope, ...] = ()
    """The tables that a crash would empty or corrupt, and that a view reads."""

    def for_server(self, name: str, *, restarted: bool) -> str:
        """Return the server's own value, now or after a restart. It is empty if there is none."""
        now = self.running.get(name, "")
        return self.stored.get(name, self.defaults.get(name, now)) if restarted else now


def amount(value: str) -> float | None:
    """Return a value as a number, in bytes or milliseconds if it has a unit. None if it is no number."""
    found = _AMOUNT.fullmatch(value)
    return float(found[1]) * (_SIZES | _DURATIONS).get(found[2], 1) if found else None


def spell_number(value: str, unit: str = "") -> str:
    """Return a number in its one spelling. `unit`, such as `8kB` or `ms`, is what a bare number counts."""
    found, number = _AMOUNT.fullmatch(value), amount(value)
    if found is None or number is None:
        return value
    if not unit or number <= 0:
        return value if value.isdecimal() and not value.startswith("0") else f"{number:.15g}"
    if not found[2]:
        number *= amount(unit if unit[0].isdigit() else f"1{unit}") or 1
    units = _SIZES if unit.endswith("B") else _DURATIONS
    name = next((name for name, size in units.items() if number % size == 0), list(units)[-1])
    return f"{number / units[name]:.15g}{name}"


def portable(text: str, root: str) -> str:
    """Return text without passwords, or the path by which one box differs from another."""
    return _PASSWORD.sub(r"\1***", text.replace(root, "$DB_ROOT"))
