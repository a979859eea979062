"""Following a relayed program's history, to notice a server that drops part of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Reply
from pytest_diagbench.llm.window import WindowCheck


class HistoryCheck:
    """A `WindowCheck` for a program that keeps its own history, and may shorten it or begin another."""

    def __init__(self, model: Model) -> None:
        self._window = WindowCheck(model)
        self._previous: Mapping[str, Any] = {}

    def check(self, request: Mapping[str, Any], reply: Reply) -> None:
        """Raise `ProviderError` if `reply` shows that the model was not given the whole of `request`."""
        previous, self._previous = self._previous, request
        if (added := _added(previous, request)) is None:
            self._window.restart()
        characters = len(json.dumps(request, ensure_ascii=False))
        self._window.check(reply, characters, grew=not any(map(_is_users_text, added or ())))


def _added(previous: Mapping[str, Any], request: Mapping[str, Any]) -> Sequence[Any] | None:
    """Return what a request adds to the history of the one before, or None if it has changed more."""
    before, now = (one.get("input") or one.get("messages") or [] for one in (previous, request))
    if not (isinstance(before, list) and isinstance(now, list) and len(now) > len(before)):
        return None
    settings = ("model", "tools", "instructions")
    is_same = all(previous.get(key) == request.get(key) for key in settings)
    is_whole = list(_texts(now[: len(before)])) == list(_texts(before))
    return now[len(before) :] if is_same and is_whole else None


def _texts(history: object) -> Iterator[object]:
    """What it says, whichever block is marked for the prompt cache."""
    if isinstance(history, dict):
        history = [value for key, value in history.items() if key not in ("cache_control", "type")]
    if isinstance(history, list):
        for part in history:
            yield from _texts(part)
    else:
        yield history


def _is_users_text(item: Any) -> bool:
    if not isinstance(item, dict) or item.get("role") != "user":
        return False
    blocks = item["content"] if isinstance(item.get("content"), list) else [None]
    return not all(isinstance(block, dict) and block.get("type") == "tool_result" for block in blocks)
