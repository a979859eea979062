"""Reading what an agent hands in. Every part that is sound counts, and the rest is named in the ending."""

import json
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, RootModel, TypeAdapter, ValidationError

from pytest_diagbench.cases.files import suggest
from pytest_diagbench.episode.submission import ObjectNames, Submission, WrittenOutcome, as_causes
from pytest_diagbench.episode.transcript import TOKEN_NAMES, Transcript
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.sdk_errors import PROVIDER_FAILED

LARGEST_SUBMISSION = 16 << 20
"""Bytes of a file that an agent hands in, or characters of one text."""
_LONGEST_ENDING = 1000
_DEEPEST = 4
_FAILURES = {"account_error": AccountError, "provider_error": ProviderError}
_Count = Annotated[int, Field(ge=0)]


class _Claim(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, from_attributes=True, extra="allow")

    code: str
    objects: ObjectNames = []


class _Usage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    input_tokens: _Count | None = None
    cached_input_tokens: _Count | None = None
    cache_write_tokens: _Count | None = None
    output_tokens: _Count | None = None
    dollars: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    model: str | None = None


_PARTS: Mapping[str, TypeAdapter[Any]] = {
    "causes": TypeAdapter(Annotated[list[_Claim], BeforeValidator(as_causes)]),
    **dict.fromkeys(("report", "script", "sql", "workload"), TypeAdapter(str)),
    "outcome": TypeAdapter(WrittenOutcome),
    "usage": TypeAdapter(_Usage),
}
_KEYS = (*_PARTS, *_FAILURES)
_WHOLE = "the submission"


def accept(
    returned: object, transcript: Transcript, source: str = _WHOLE, keys: Collection[str] = _KEYS
) -> Submission | None:
    """Return the submission in a mapping, a dataclass or a pydantic model, or None if it holds none.

    The ending calls it `source`, and names as unknown whatever is not among `keys`.
    Usage is added to the transcript. A reported failure of the agent's provider is raised.
    """
    kind_name, returned = type(returned).__name__, _plain(returned)
    if not isinstance(returned, Mapping):
        if returned is not None:
            note(transcript, f"returned {kind_name}, which is not a Submission")
        return None
    parts: dict[str, Any] = {}
    for key, value in returned.items():
        if key not in keys:
            note(transcript, _unknown(source, str(key), list(keys)))
            continue
        if value is None or key in _FAILURES:
            continue
        if isinstance(value, str) and len(value) > LARGEST_SUBMISSION:
            note(transcript, f"{source}'s {key} was left out: it is over {LARGEST_SUBMISSION >> 20} MiB")
            continue
        try:
            parts[key] = _PARTS[key].validate_python(value)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, [key, *first["loc"]]))
            problem = "expected an object" if first["type"].startswith("model_") else first["msg"]
            note(transcript, f"{source}'s {key} was left out: {where}: {problem}")
    if usage := parts.pop("usage", None):
        reported = usage.model_dump(exclude_none=True)
        tokens = {name: reported.pop(name) for name in TOKEN_NAMES if name in reported}
        transcript.add_reply("", tokens, **reported)
    for key, kind in _FAILURES.items():
        if key in keys and (failure := returned.get(key)):
            raise kind(f"{PROVIDER_FAILED}: {str(failure)[:_LONGEST_ENDING]}")
    if not parts:
        return None
    claims = parts.pop("causes", [])
    for key in dict.fromkeys(key for claim in claims for key in claim.model_extra or ()):
        note(transcript, _unknown(source, key, list(_Claim.model_fields)))
    return Submission(tuple(Cause(claim.code, tuple(claim.objects)) for claim in claims), **parts)


def accept_json(
    text: str, transcript: Transcript, source: str = _WHOLE, keys: Collection[str] = _KEYS
) -> Submission | None:
    """Parse a program's answer as JSON, and `accept` it."""
    try:
        # Scripts that write JSON by hand leave line breaks in its strings, which can mean only one thing.
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        note(transcript, f"{source} is not valid JSON: {error}")
        return None
    if not isinstance(data, dict):
        note(transcript, f'{source} is not a JSON object, such as {{"causes": [...]}}')
        return None
    return accept(data, transcript, source, keys)


def note(transcript: Transcript, reason: str) -> None:
    """Add a reason to the transcript's ending."""
    transcript.ending = (f"{transcript.ending}; {reason}" if transcript.ending else reason)[:_LONGEST_ENDING]


def _plain(value: object, depth: int = _DEEPEST) -> object:
    """Return models, dataclasses, named tuples and enums as the JSON data that they stand for."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, BaseModel):
        value = value.root if isinstance(value, RootModel) else dict(value)
    elif is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name, None) for field in fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if depth and isinstance(value, Mapping):
        return {key: _plain(one, depth - 1) for key, one in value.items()}
    return [_plain(one, depth - 1) for one in value] if depth and isinstance(value, list | tuple) else value


def _unknown(source: str, key: str, known: list[str]) -> str:
    return f"{source}'s unknown key {key[:100]}{suggest(key[:100], known)} was ignored"
