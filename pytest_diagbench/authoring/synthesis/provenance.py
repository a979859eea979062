"""What a made case records of where it came from."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

PROVENANCE_FILE = "provenance.json"


class Authorship(BaseModel):
    """One conversation with a model."""

    stage: str
    model: str
    attempts: int
    tokens: dict[str, int]
    dollars: float | None


class Provenance(BaseModel):
    """`provenance.json`: how a case was made, and from what."""

    format: Literal[1] = 1
    pipeline: str
    version: str
    """The version of pytest-diagbench."""
    made: str
    backend: str
    """Where it was proven."""
    inputs: dict[str, Any]
    written_by: list[Authorship]
    earlier: Any = None
    """The provenance of the case that was revised."""


def provenance_of(folder: Path) -> Provenance | None:
    """Return the provenance of the case in `folder`, or None if it has none that can be read."""
    try:
        return Provenance.model_validate_json((folder / PROVENANCE_FILE).read_bytes())
    except (OSError, ValidationError):
        return None
