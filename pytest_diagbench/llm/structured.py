"""Answers in a given shape: the schema that the APIs enforce, and reading what comes back."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from pytest_diagbench.llm.replies import Reply, Stop

Answer = TypeVar("Answer", bound=BaseModel)

_UNFINISHED = {
    Stop.TRUNCATED: "the answer was cut off at the length limit",
    Stop.MALFORMED: "the server could not parse the answer",
    Stop.PAUSED: "the answer was left unfinished",
}
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
# Models that are not held to the schema put raw line breaks in their strings.
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Shape:
    """A JSON Schema in the subset that every API's structured output accepts."""

    name: str
    schema: Mapping[str, Any]
    enforced: bool = True
    """If not, the server is asked only for JSON, and the prompt has to describe it."""

    def as_strict(self) -> dict[str, Any]:
        """Return it in the form that both of OpenAI's APIs take."""
        return {"name": self.name, "schema": dict(self.schema), "strict": True}

    def is_in(self, text: str) -> bool:
        """Return whether `text` holds an object with any of the schema's properties."""
        return any(self.schema["properties"].keys() & found.keys() for found in _objects(text))


class Unusable(Exception):
    """A reply that holds no answer of the shape that was asked for. The message says why."""


class Lenient(BaseModel):
    """A base for a model's answers, in which a stray key or a null costs nothing.

    A subclass's own docstring becomes part of its schema, which the model is shown.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


def plain_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Return the model's JSON Schema without references or titles, which some servers don't understand."""
    schema = model.model_json_schema()
    inlined: dict[str, Any] = _inlined(schema, schema.pop("$defs", {}))
    return inlined


def _inlined(node: Any, definitions: dict[str, Any]) -> Any:
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _inlined(definitions[node["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in node.items() if key != "title"}


def strict_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Return `plain_schema` with every property required, no defaults, and no other property allowed."""
    return _strict(plain_schema(model))


def _strict(node: dict[str, Any]) -> dict[str, Any]:
    node = {key: value for key, value in node.items() if key != "default"}
    if "items" in node:
        node["items"] = _strict(node["items"])
    if "properties" in node:
        properties = {name: _strict(value) for name, value in node["properties"].items()}
        node |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return node


def read_answer(reply: Reply, model: type[Answer], *, amid_prose: bool = False) -> Answer:
    """Parse the reply as a `model`, or raise `Unusable`.

    Some compatible servers ignore the schema, so a code fence or leading thoughts may stand around the JSON.
    With `amid_prose` anything may, and the last object that fits is the answer.
    """
    if reply.stop is not Stop.COMPLETE:
        raise Unusable(_UNFINISHED.get(reply.stop, str(reply.stop)))
    return read_json(_THINKING.sub("", reply.text).strip(), model, amid_prose=amid_prose)


def read_json(text: str, model: type[Answer], *, amid_prose: bool = False) -> Answer:
    """Parse `text` as a `model`, or raise `Unusable`."""
    fenced = _FENCED.fullmatch(text)
    try:
        candidates = [_DECODER.decode(fenced[1] if fenced else text)]
    except (ValueError, RecursionError) as error:
        candidates = list(_objects(text)) if amid_prose else []
        if not candidates:
            raise Unusable(f"the answer is not JSON: {error}" if text else "the answer is empty") from None
    problem = ""
    for candidate in reversed(candidates):
        try:
            return model.model_validate(candidate)
        except ValidationError as error:
            first = error.errors()[0]
            problem = problem or ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
    raise Unusable(f"the answer doesn't fit the schema: {problem}")


def _objects(text: str) -> Iterator[Any]:
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
        except ValueError:
            position = start.end()
        except RecursionError:
            return
        else:
            yield found
