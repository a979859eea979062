"""A loaded case."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.schema import BYSTANDER, TRAFFIC, GroundTruth, Spec


@dataclass(frozen=True)
class Source:
    """Text with the name that errors in it are reported under."""

    origin: str
    text: str


@dataclass(frozen=True)
class Fix:
    name: str
    source: Source
    is_sql: bool
    workload: Source | None


@dataclass(frozen=True)
class Case:
    folder: Path
    spec: Spec
    truth: GroundTruth
    dataset: Source | None
    setup: Source
    workload: Source
    init: Source | None
    perturb: Source | None
    fixes: tuple[Fix, ...]
    wrong_fixes: tuple[Fix, ...]
    catalogue: Mapping[str, str]
    injector: Source | None = None
    dump: Path | None = None
    """The file that `spec.database` names."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def layers(self) -> tuple[Source, ...]:
        """The scripts that make the healthy database, in order."""
        return (self.dataset, self.setup) if self.dataset else (self.setup,)

    @property
    def reference(self) -> Fix | None:
        """The fix that others are compared with. A `no_change` or unproven case has none."""
        return self.fixes[0] if self.fixes else None

    @property
    def accounts(self) -> tuple[str, ...]:
        """The logins that have `app`'s rights, `app` aside."""
        return tuple(sorted({*self.spec.accounts, BYSTANDER, *([TRAFFIC] if self.spec.traffic else [])}))

    @cached_property
    def digest(self) -> str:
        """Changes with whatever can change a score, and not with where the case is kept."""
        sources = [*self.layers, self.workload, self.init, self.perturb]
        if self.reference:
            sources += [self.reference.source, self.reference.workload]
        if self.injector:
            sources += [self.injector]
        return content_hash(
            self.spec.model_dump(mode="json", exclude_defaults=True, exclude={"smoke", "family", "twin"}),
            self.truth.model_dump(mode="json", exclude_defaults=True),
            [source.text if source else None for source in sources],
        )

    def where(self, key: str) -> str:
        """How an error names a key of `case.yaml`."""
        return f"{self.folder / 'case.yaml'}: {key}"
