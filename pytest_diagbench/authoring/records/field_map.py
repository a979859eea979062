"""Where a file of records keeps each of our fields: under its own name, or as a mapping file says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from pytest_diagbench.authoring.records.rows import SourceRow, Value, find, fold
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Code, Format, OneOrMany, Record, Text
from pytest_diagbench.errors import CaseError, UsageError

EngineName = Literal["postgres", "mysql"]
Criterion = Literal["slowdown", "blocking", "error"]
_Sent = Literal["title", "severity", "category", "symptom", "impact", "investigation", "conclusion"]
_Field = Literal[_Sent, "engine", "criterion"]

SENT: tuple[str, ...] = get_args(_Sent)
ESSENTIAL = ("symptom", "investigation", "conclusion")
"""A record with none of these tells nothing that could be reproduced."""
_OWN_NAMES = {
    **{name: (name,) for name in SENT},
    "engine": ("engine", "dbms"),
    "criterion": ("criterion", "success_criterion"),
}


class ValueMap(Record):
    """A mapping file's translations of values into ours. None means that the record doesn't say."""

    category: Mapping[str, Code | None] = {}
    engine: Mapping[str, EngineName | None] = {}
    criterion: Mapping[str, Criterion | None] = {}


class _File(Record):
    format: Format
    records: Text | None = None
    fields: Mapping[_Field, OneOrMany[Text]] = {}
    values: ValueMap = ValueMap()


@dataclass(frozen=True)
class FieldMap:
    """The columns or keys of a file of records that hold each of our fields."""

    source: Path | None = None
    records: str | None = None
    """The path of the list of records in a JSON document."""
    mapped: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    values: ValueMap = field(default_factory=ValueMap)

    def paths(self, name: str) -> tuple[str, ...]:
        """Return the columns or nested paths that hold the field `name`."""
        if name in self.mapped:
            return self.mapped[name]
        taken = {fold(path) for paths in self.mapped.values() for path in paths}
        return tuple(path for path in _OWN_NAMES[name] if fold(path) not in taken)

    def found(self, row: SourceRow, name: str) -> list[Value]:
        """Return the values of the field `name` in `row`."""
        return [value for path in self.paths(name) for value in find(row, path)]

    def fields_in(self, row: SourceRow) -> set[str]:
        """Return the fields that `row` has a place for, even an empty one."""
        return {name for name in _OWN_NAMES if self.found(row, name)}

    def fits(self, value: Value) -> bool:
        """Tell whether `value` is a record: an object with a place for an essential field."""
        return isinstance(value, SourceRow) and any(self.found(value, name) for name in ESSENTIAL)


def read_mapping(path: Path | None) -> FieldMap:
    """Read a mapping file. Without one, each field is under its own name."""
    if path is None:
        return FieldMap()
    try:
        file = YamlFile(path).parse(_File)
    except CaseError as error:
        raise UsageError(str(error)) from None
    return FieldMap(
        path, file.records, {str(name): paths for name, paths in file.fields.items()}, file.values
    )
