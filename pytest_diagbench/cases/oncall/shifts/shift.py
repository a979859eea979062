"""A loaded shift, and its ground truth."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.schema import GroundTruth, TrueCause


class ShiftTruth(GroundTruth):
    """The ground truth of a shift. Its `causes` are united by code, and none is the main one."""

    parts: tuple[tuple[TrueCause, ...], ...]
    """Each outage's own causes, by which a diagnosis is marked."""


@dataclass(frozen=True, kw_only=True)
class Shift(Outage):
    """An outage that is composed of others."""

    parts: tuple[Outage, ...]
    late: tuple[str, ...]
    """The names of those that arrive while the agent works."""
    places: Mapping[str, str]
    """Where each composed step is written, by its key."""

    @property
    def application_folder(self) -> Path:
        """That of its parts, which may not be above the shift."""
        return self.parts[0].application_folder

    @property
    def setups(self) -> tuple[Source, ...]:
        """Each part's own, which is loaded in a session of its own."""
        return tuple(part.setup for part in self.parts if part.setup.text) or (self.setup,)

    def where(self, key: str) -> str:
        """Return the file and key of the part that a step is from."""
        return self.places.get(key) or super().where("parts" if key == "fault" else key)


def shuffled(names: Iterable[str], seed: str) -> list[str]:
    """Return `names` in an order that depends only on them and the seed, on any Python."""
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed} {name}".encode(errors="replace")).digest())
