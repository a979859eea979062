"""A policy's tool call, in any of the usual forms."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

NO_TOOL = "(none)"


def read_action(action: object) -> tuple[str, Mapping[str, Any] | str]:
    """Return the tool's name and arguments. What is no call at all names `NO_TOOL`, and costs a step."""
    call = action.model_dump() if isinstance(action, BaseModel) else action
    if isinstance(call, str):
        with suppress(ValueError, RecursionError):
            call = json.loads(call)
    if isinstance(call, Mapping) and isinstance(call.get("function"), Mapping):
        call = call["function"]
    if not isinstance(call, Mapping) or not isinstance(call.get("name"), str):
        return NO_TOOL, str(action)
    arguments = call.get("arguments", call.get("input"))
    if arguments is None or isinstance(arguments, Mapping | str):
        return call["name"], arguments or {}
    return call["name"], json.dumps(arguments, default=str)
