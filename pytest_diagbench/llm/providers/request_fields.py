"""Adding a model's effort and the user's own fields to the body of a request."""

from collections.abc import Mapping
from typing import Any, Literal

from pytest_diagbench.llm.models import Model

Api = Literal["responses", "chat", "messages"]
_EFFORT_FIELDS: Mapping[Api, str] = {
    "responses": "reasoning.effort",
    "chat": "reasoning_effort",
    "messages": "output_config.effort",
}


def with_settings(body: Mapping[str, Any], model: Model, api: Api) -> dict[str, Any]:
    """Return `body` with the model's effort, and then its request fields. A field set to null is left out.

    A relayed program's request for another model stays as it is.
    """
    changed = dict(body)
    if body.get("model") != model.name:
        return changed
    for name, value in [
        *_effort(body, model, api).items(),
        *((f.name, f.data) for f in model.request_fields),
    ]:
        changed = _with(changed, name.split("."), value)
    return changed


def effort_in(body: Mapping[str, Any], api: Api) -> str | None:
    """Return the effort that a request asks for, if any."""
    found: Any = body
    for key in _EFFORT_FIELDS[api].split("."):
        found = found.get(key) if isinstance(found, Mapping) else None
    return None if found is None else str(found)


def _effort(body: Mapping[str, Any], model: Model, api: Api) -> dict[str, Any]:
    field = _EFFORT_FIELDS[api]
    if model.effort is None:
        return {}
    if api != "messages":
        return {field: model.effort}
    if model.effort == "none":
        return {field: None, "thinking": {"type": "disabled"}}
    # Some of Anthropic's models think only if asked to, and none may while it is made to call a tool.
    if (body.get("tool_choice") or {}).get("type") in ("any", "tool"):
        return {field: model.effort}
    return {field: model.effort, "thinking.type": "adaptive", "thinking.budget_tokens": None}


def _with(body: Mapping[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    key, *rest = path
    if rest:
        inner = body.get(key)
        value = _with(inner if isinstance(inner, Mapping) else {}, rest, value) or None
    return {name: one for name, one in body.items() if name != key} if value is None else {**body, key: value}
