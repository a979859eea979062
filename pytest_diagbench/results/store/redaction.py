"""Keeping API keys out of what is stored and shown."""

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_diagbench.results.store.record import ScoreDetail


def redacted(data: Any, secrets: Sequence[str]) -> Any:
    """Return JSON-like data without the keys, and without the lone surrogates that xdist can't send."""
    if isinstance(data, str):
        for secret in secrets:
            data = data.replace(secret, "[redacted]")
        return data.encode(errors="backslashreplace").decode()
    if isinstance(data, dict):
        return {key: redacted(value, secrets) for key, value in data.items()}
    return [redacted(value, secrets) for value in data] if isinstance(data, list) else data


def redacted_episode(
    detail: ScoreDetail, files: Mapping[str, str], secrets: Sequence[str]
) -> tuple[ScoreDetail, dict[str, str]]:
    """Return an episode's detail and files without the keys."""
    clean = ScoreDetail.model_validate(redacted(detail.model_dump(mode="json"), secrets))
    return clean, redacted(dict(files), secrets)
