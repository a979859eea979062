"""Reading what an agent hands in. Every part that is sound counts, and the rest is named in the ending."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from pytest_diagbench.cases.files import suggest
from pytest_diagbench.episode.submission import Submission, WrittenOutcome
from pytest_diagbench.episode.transcript import TOKEN_NAMES, Transcript
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.sdk_errors import PROVIDER_FAILED

_LONGEST_ENDING = 1000
_FAILURES = {"account_error": AccountError, "provider_error": ProviderError}
_Count = Annotated[int, Field(ge=0)]


class _Claim(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, from_attributes=True, extra="allow")

    code: str
    objects: tuple[str, ...] = ()

    @field_validator("objects", mode="before")
    @classmethod
    def _as_a_list(cls, objects: Any) -> Any:
        return (objects,) if isinstance(objects, str) else () if objects is None else objects


class _Usage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    input_tokens: _Count | None = None
    cached_input_tokens: _Count | None = None
    cache_write_tokens: _Count | None = None
    output_tokens: _Count | None = None
    dollars: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    model: str | None = None


_PARTS: Mapping[str, TypeAdapter[Any]] = {
    "causes": TypeAdapter(list[_Claim]),
    **dict.fromkeys(("report", "script", "workload"), TypeAdapter(str)),
    "outcome": TypeAdapter(WrittenOutcome),
    "usage": TypeAdapter(_Usage),
}


def accept(returned: object, transcript: Transcript) -> Submission | None:
    """Return the submission in a `Submission` or a mapping of its JSON shape, or None if it holds none.

    Usage is added to the transcript. A reported failure of the agent's provider is raised.
    """
    if isinstance(returned, Submission):
        returned = vars(returned)
    if not isinstance(returned, Mapping):
        if returned is not None:
            note(transcript, f"returned {type(returned).__name__}, which is not a Submission")
        return None
    parts: dict[str, Any] = {}
    for key, value in returned.items():
        if value is None or key in _FAILURES:
            continue
        if key not in _PARTS:
            note(transcript, _unknown(str(key), [*_PARTS, *_FAILURES]))
            continue
        try:
            parts[key] = _PARTS[key].validate_python(value)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, [key, *first["loc"]]))
            problem = "expected an object" if first["type"].startswith("model_") else first["msg"]
            note(transcript, f"the submission's {key} was left out: {where}: {problem}")
    if usage := parts.pop("usage", None):
        reported = usage.model_dump(exclude_none=True)
        tokens = {name: reported.pop(name) for name in TOKEN_NAMES if name in reported}
        transcript.add_reply("", tokens, **reported)
    for key, kind in _FAILURES.items():
        if failure := returned.get(key):
            raise kind(f"{PROVIDER_FAILED}: {str(failure)[:_LONGEST_ENDING]}")
    if not parts:
        return None
    claims = parts.pop("causes", [])
    for key in dict.fromkeys(key for claim in claims for key in claim.model_extra or ()):
        note(transcript, _unknown(key, list(_Claim.model_fields)))
    return Submission(tuple(Cause(claim.code, claim.objects) for claim in claims), **parts)


def accept_json(text: str, transcript: Transcript) -> Submission | None:
    """Parse a program's answer as JSON, and `accept` it."""
    try:
        # Scripts that write JSON by hand leave line breaks in its strings, which can mean only one thing.
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        note(transcript, f"the submission is not valid JSON: {error}")
        return None
    if not isinstance(data, dict):
        note(transcript, 'the submission is not a JSON object, such as {"causes": [...]}')
        return None
    return accept(data, transcript)


def note(transcript: Transcript, reason: str) -> None:
    """Add a reason to the transcript's ending."""
    transcript.ending = (f"{transcript.ending}; {reason}" if transcript.ending else reason)[:_LONGEST_ENDING]


def _unknown(key: str, known: list[str]) -> str:
    return f"the submission's unknown key {key[:100]}{suggest(key[:100], known)} was ignored"
