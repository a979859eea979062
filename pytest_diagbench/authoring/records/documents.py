"""Records of JSON and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from pytest_diagbench.authoring.records.field_map import FieldMap
from pytest_diagbench.authoring.records.rows import BadRecord, RawRecord, SourceRow, Value, find
from pytest_diagbench.errors import UsageError


def read_json(path: Path, text: str, field_map: FieldMap) -> list[RawRecord | BadRecord]:
    """Return the records of a JSON document, or of JSON Lines that were saved as `.json`."""
    try:
        document = _parse(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and _is_json(text.lstrip().partition("\n")[0]):
            return read_json_lines(path, text, field_map)
        raise UsageError(f"{path}:{error.lineno}: {_invalid(error)}") from None
    return [_record(f"{path.name}#{n}", item) for n, item in enumerate(_items(path, document, field_map), 1)]


def read_json_lines(path: Path, text: str, field_map: FieldMap) -> list[RawRecord | BadRecord]:
    """Return the records of JSON Lines, or of one JSON document that was saved as such."""
    if (text.lstrip().startswith("[") or "\n" in text.strip()) and _is_json(text):
        return read_json(path, text, field_map)
    records: list[RawRecord | BadRecord] = []
    for n, line in enumerate(text.split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                value = _parse(line)
            except json.JSONDecodeError as error:
                records.append(BadRecord(f"{path.name}:{n}", _invalid(error)))
                continue
            # Each line may be a page of an API's answer.
            if field_map.records and find(value, field_map.records):
                page = enumerate(_items(path, value, field_map), 1)
                records += [_record(f"{path.name}:{n}#{position}", item) for position, item in page]
            else:
                records.append(_record(f"{path.name}:{n}", value))
    return records


def _parse(text: str) -> Value:
    """Parse JSON, keeping numbers as they were written: version 8.40 is not 8.4."""
    try:
        value: Value = json.loads(
            text,
            object_pairs_hook=SourceRow,
            parse_int=str,
            parse_float=str,
            parse_constant=lambda name: None,
            strict=False,
        )
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None
    return value


def _is_json(text: str) -> bool:
    try:
        _parse(text)
    except json.JSONDecodeError:
        return False
    return True


def _invalid(error: json.JSONDecodeError) -> str:
    return f"this is not valid JSON ({error.msg}: column {error.colno}); mend it, or export it again"


def _record(origin: str, value: Value) -> RawRecord | BadRecord:
    if isinstance(value, SourceRow):
        return RawRecord(origin, value)
    return BadRecord(origin, 'it is not an object; write a record as {"title": "...", "symptom": "..."}')


def _items(path: Path, document: Value, field_map: FieldMap) -> list[Value]:
    if not isinstance(document, SourceRow):
        return document if isinstance(document, list) else [document]
    if field_map.records:
        if found := find(document, field_map.records):
            return [item for value in found if value for item in _members(value, field_map)]
        if not field_map.fits(document):
            raise UsageError(
                f"{path}: it has no {field_map.records}; correct `records` in {field_map.source}"
            )
    places = dict(_places(document, field_map, "."))
    if len(places) > 1:
        raise UsageError(
            f"{path}: records may be at {' or '.join(f'`{place}`' for place in places)}; "
            "name the place as `records` in a --mapping file, or put a single record in [ ]"
        )
    return next(iter(places.values()), [document])


def _members(value: Value, field_map: FieldMap) -> list[Value]:
    if isinstance(value, SourceRow) and not field_map.fits(value):
        return [inner for _, inner in value.cells]
    return value if isinstance(value, list) else [value]


def _places(row: SourceRow, field_map: FieldMap, path: str) -> Iterator[tuple[str, list[Value]]]:
    """Yield where records are: the object itself, its values if it is keyed by id, or a list in it."""
    members = _members(row, field_map)
    is_record = any(map(field_map.fits, members))
    if is_record:
        yield path, members
    for name, inner in row.cells:
        below = name if path == "." else f"{path}.{name}"
        if isinstance(inner, list) and any(map(field_map.fits, inner)):
            yield below, inner
        elif isinstance(inner, SourceRow) and not is_record:
            yield from _places(inner, field_map, below)
