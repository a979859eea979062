"""A loaded case, the kinds of case, and the kinds of fault that one can define."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from pytest_diagbench.cache.store import LongText, content_hash
from pytest_diagbench.cases.builds import DEFAULTS, Build, usual_build
from pytest_diagbench.cases.schema import BYSTANDER, TRAFFIC, Database, GroundTruth, Spec, Step, Task


@dataclass(frozen=True)
class Source:
    """Text with the name that errors in it are reported under."""

    origin: str
    text: str

    @property
    def identity(self) -> str | LongText:
        """What stands for it in a hash."""
        return self.text

    def reworded(self, reword: Callable[[str], str], key: object) -> Self:
        """Return a copy with other words. `key` tells this change from others."""
        return replace(self, text=reword(self.text))


@dataclass(frozen=True)
class Fix:
    """A repair that a case's author wrote: a SQL or shell script, a rewritten workload, or both."""

    name: str
    source: Source
    is_sql: bool
    workload: Source | None
    parts: tuple["Fix", ...] = ()
    """The fixes that it runs one after another. It exits with the number of the first that fails."""

    def source_of(self, status: int | None) -> Source:
        """Return the file that is to blame when it has exited with `status`."""
        return self.parts[status - 1].source if status and 0 < status <= len(self.parts) else self.source


@dataclass(frozen=True)
class Steps:
    """A fault that is made by the steps under `fault` in `case.yaml`."""

    steps: tuple[Step, ...]

    @property
    def text(self) -> str:
        """What makes the fault, as a judge is shown it."""
        return "\n".join(step.sql for step in self.steps if step.sql)


@dataclass(frozen=True)
class Injector(Steps):
    """A fault that is made by a DiagDBench script. Its only steps are a variant's distractions."""

    script: Source
    database: Database

    @property
    def text(self) -> str:
        return self.script.text


@dataclass(frozen=True)
class Case:
    """A case's folder, read and validated. Each is a `RepairCase`, a `FalseAlarm` or an `UnprovenCase`."""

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
    fault_files: tuple[Source, ...] = ()
    """The files that the fault is made from, apart from `case.yaml`."""
    dump: Path | None = None
    """The file that `spec.database` names."""
    holdout: Source | None = None
    """The workload with other values, which an agent never sees."""
    ops: Mapping[str, str] = field(default_factory=dict)
    """The team's runbooks and notes, by file name. An agent sees them all."""
    managed_fixes: tuple[Fix, ...] = ()
    """Repairs as SQL for the access `managed`, where those in `fixes` need more rights."""
    chosen_build: Build | None = None
    """The server that it is to run on, if one was asked for."""

    @property
    def build(self) -> Build:
        """The server that the case runs on."""
        return (
            self.chosen_build
            or usual_build(self.spec.engine, self.spec.versions)
            or DEFAULTS[self.spec.engine]
        )

    @property
    def name(self) -> str:
        """The name of the case's folder."""
        return self.folder.name

    @property
    def fault(self) -> Steps:
        """The definition of the case's fault."""
        if self.spec.injector and self.spec.imported:
            return Injector(self.spec.fault, self.fault_files[0], self.spec.imported)
        return Steps(self.spec.fault)

    @property
    def layers(self) -> tuple[Source, ...]:
        """The scripts that make the healthy database, in order."""
        return (self.dataset, *self.setups) if self.dataset else self.setups

    @property
    def setups(self) -> tuple[Source, ...]:
        """Those of the `layers` that are the case's own."""
        return (self.setup,)

    @property
    def reference(self) -> Fix | None:
        """The fix that others are compared with. Only a `RepairCase` has one."""
        return self.fixes[0] if self.fixes else None

    @property
    def managed_fix(self) -> Fix | None:
        """The repair for the access `managed`: one written for it, or else the first that needs no shell."""
        return next(
            (fix for fix in (*self.managed_fixes, *self.fixes) if fix.is_sql or not fix.source.text), None
        )

    @property
    def accounts(self) -> tuple[str, ...]:
        """The logins that have `app`'s rights, `app` aside."""
        return tuple(sorted({*self.spec.accounts, BYSTANDER, *([TRAFFIC] if self.spec.traffic else [])}))

    @property
    def bare_accounts(self) -> tuple[str, ...]:
        """The logins that are there, with no rights, when the dataset is loaded."""
        return ()

    @cached_property
    def digest(self) -> str:
        """A hash of whatever can change a score, and not of where the case is kept."""
        sources = [*self.layers, self.workload, self.init, self.perturb]
        if self.reference:
            sources += [self.reference.source, self.reference.workload]
        sources += self.fault_files
        return content_hash(
            self.spec.model_dump(
                mode="json", exclude_defaults=True, exclude={"smoke", "family", "twin", "versions", "access"}
            ),
            self.truth.model_dump(mode="json", exclude_defaults=True),
            [source.identity if source else None for source in sources],
            *([self.holdout.text] if self.holdout else []),
            *([self.ops] if self.ops else []),
        )

    def where(self, key: str) -> str:
        """Return the name by which an error cites a key of `case.yaml`."""
        return f"{self.folder / 'case.yaml'}: {key}"


class RepairCase(Case):
    """A case with a fault, its causes, and a reference fix that proves it can be repaired."""


class FalseAlarm(Case):
    """A case with `expect: no_change`: there is nothing to recover from, and any change is damage."""


class UnprovenCase(Case):
    """A case with `unproven: true`: it has no fix or cause codes, so only a judge grades its diagnosis."""


def task_of(case: Case, asked: Task | None) -> Task:
    """Return an episode's task: the one that was `asked` for, or else the case's. Tuning stays tuning."""
    return asked if asked and case.spec.task != "tune" else case.spec.task
