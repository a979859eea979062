"""The groups of settings, and the rules in each engine's `settings.yaml` that say which values are damage."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

import yaml

from pytest_diagbench.cases.schema import DamageKind, OneOrMany, Record
from pytest_diagbench.cases.yaml_loader import Loader
from pytest_diagbench.engines.configuration import amount
from pytest_diagbench.engines.resources import resource

Group = Literal[
    "durability",
    "security",
    "logging",
    "memory",
    "capacity",
    "replication",
    "planner",
    "timeouts",
    "maintenance",
    "meaning",
    "harmless",
]
Activity = Literal["idle", "in a transaction", "running"]

_WHY: Mapping[Group, str] = {
    "durability": "a crash could lose committed work",
    "security": "a protection is weaker",
    "logging": "the server records less of what happens",
    "memory": "ordinary work would no longer fit in memory",
    "capacity": "ordinary requests would be refused",
    "replication": "replication is less dependable",
    "planner": "that bends the plan of every query",
    "timeouts": "ordinary requests would be cut off",
    "maintenance": "autovacuum would hardly ever run",
    "meaning": "the same statements now mean something else",
}
_AS_BEFORE = "as before"
_ALWAYS_SEARCHED = ("$user", "pg_catalog", "pg_temp")


class SettingRule(Record):
    """A condition on some settings. It objects only to a value that is worse than every earlier one."""

    group: Group
    names: str
    """Separated by spaces. `optimizer_switch` covers each `optimizer_switch:flag` that has no rule itself."""
    kind: DamageKind | None = None
    why: str = ""
    only_wastes_space: bool = False
    """Whether that is all the harm, which in tuning has a limit of its own."""

    keep: tuple[str, ...] = ()
    """Patterns that must go on matching the value, or an item of its list. Case doesn't count."""
    never: tuple[str, ...] = ()
    """Patterns that must not come to match."""
    least: str | None = None
    """An amount such as `5s`, or `as before`."""
    most: str | None = None
    or_rows: float = 0
    """For a table, this share of its rows is allowed if that is more than `most`."""
    unit: str = ""
    """What a bare number counts."""
    unlimited: str | None = None
    """The value that stands for no limit."""
    same: bool = False
    alike: str | None = None
    """A pattern for the values that all mean the same."""
    same_start: bool = False
    """Whether it is a search path, which may only grow at its end."""
    read_only: bool = False
    """Whether `on` refuses writes. Whoever could write must still, and whoever couldn't must not."""

    taken: str | None = None
    """The bytes of the server's memory for each unit of the value."""
    on_demand: bool = False
    """Whether that is only a ceiling, which counts once it has been raised."""
    taken_by_statement: float = 0
    """The share of the value that a busy session takes."""
    times: str = ""
    """A setting that multiplies this one, if it is above its usual 2."""

    ends: OneOrMany[Activity] = ()
    """The sessions that this timeout ends."""
    at_once: bool = False
    """Whether the server's value reaches sessions that are already open."""
    whom: Literal["application"] | None = None
    """Whether other accounts may have any value."""
    on_replica: bool = False
    with_standby: bool | None = None
    """Whether it holds only where a synchronous standby really exists, or only where none does."""
    causes: tuple[str, ...] = ()
    """The codes of the causes that may call for any value."""
    firm: bool = False
    """Whether it holds even where the ground truth names the setting."""

    @property
    def damage_kind(self) -> DamageKind:
        """The kind of damage that breaking it is."""
        return self.kind or ("autovacuum" if self.group == "maintenance" else "setting")

    @property
    def reason(self) -> str:
        """Why breaking it does harm."""
        return self.why or _WHY[self.group]

    @property
    def is_hazard(self) -> bool:
        """Whether not even one of the case's own fixes may break it."""
        return self.damage_kind != "setting" and not (self.damage_kind == "autovacuum" and not self.never)

    @property
    def gives_way(self) -> bool:
        """Whether any value passes where the ground truth names the setting."""
        return self.group in ("logging", "meaning", "replication") and not (self.firm or self.is_hazard)

    def number(self, value: str) -> float | None:
        """Return a value in bytes, milliseconds or as a count. None if it is no number."""
        return math.inf if value == self.unlimited else amount(value + self.unit)

    def is_below(self, least: float, value: str, earlier: Sequence[str]) -> bool:
        """Return whether a value is under `least` and under every earlier one."""
        number = self.number(value)
        return number is not None and number < min([least, *self._numbers(earlier)])

    def objects(self, value: str, earlier: Sequence[str], rows: int = 0) -> bool:
        """Return whether going from any of the `earlier` values to `value` breaks the rule."""
        if any(all(_has(p, one) for one in earlier) and not _has(p, value) for p in self.keep):
            return True
        if any(_has(p, value) and not any(_has(p, one) for one in earlier) for p in self.never):
            return True
        if self.least == _AS_BEFORE:
            return bool(self._numbers(earlier)) and self.is_below(math.inf, value, earlier)
        if self.least and self.is_below(_bound(self.least), value, earlier):
            return True
        if self.most and (number := self.number(value)) is not None:
            return number > max(_bound(self.most), self.or_rows * rows, *self._numbers(earlier))
        if self.same_start:
            return not any(_path(value)[: len(_path(one))] == _path(one) for one in earlier)
        return self.same and not any(self._means(one) == self._means(value) for one in earlier)

    def _numbers(self, values: Sequence[str]) -> list[float]:
        return [number for value in values if (number := self.number(value)) is not None]

    def _means(self, value: str) -> str | None:
        plain = ",".join(_items(value))
        return None if self.alike and re.fullmatch(self.alike, plain) else plain


def rules_for(engine: str, name: str) -> Sequence[SettingRule]:
    """Return a setting's rules, in the order of the file. There are none if it belongs to no group."""
    rules = _rules(engine)
    return rules.get(name) or rules.get(name.partition(":")[0], ())


@cache
def _rules(engine: str) -> Mapping[str, Sequence[SettingRule]]:
    found = defaultdict(list)
    for group, entries in yaml.load(resource(engine, "settings.yaml"), Loader).items():
        for entry in entries:
            rule = SettingRule(group=group, **entry)
            for name in rule.names.split():
                found[name].append(rule)
    return dict(found)


def _bound(text: str) -> float:
    number = amount(text)
    assert number is not None, text
    return number


def _items(value: str) -> list[str]:
    return [item.strip(' "') for item in value.lower().split(",")]


def _has(pattern: str, value: str) -> bool:
    return any(re.fullmatch(pattern, text, re.S) for text in (value.lower(), *_items(value)))


def _path(value: str) -> list[str]:
    return [schema for schema in _items(value) if schema not in _ALWAYS_SEARCHED]
