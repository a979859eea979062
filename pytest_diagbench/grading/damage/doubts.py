"""Differences in a schema that only running something can judge."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Doubt:
    """An object that was added or restated, and may or may not mean what the sound server's does."""

    kind: Literal["constraint", "trigger", "policy", "rule", "column", "table", "job", "view", "routine"]
    name: str
    database: str
    sql: str
    """The qualified and quoted name of the table that it acts on, or of the job, view or routine itself."""
    before: str = ""
    """Its definition on the sound server. Empty if it is new."""
    after: str = ""
    """Its definition now. Empty if it is gone, and something else on its table may have taken its place."""
    is_involved: bool = False
    """Whether the ground truth names it, or the fault or the reference fix changed it."""
