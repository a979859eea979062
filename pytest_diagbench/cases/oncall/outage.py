"""A loaded on-call case."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import RepairCase, Steps
from pytest_diagbench.cases.discovery import applications_for
from pytest_diagbench.cases.oncall.schema import Application, OutageSpec


@dataclass(frozen=True)
class History(Steps):
    """A fault whose steps are mixed with an application's traffic and jobs."""

    scripts: tuple[str, ...]
    """The team's files that its shell steps run."""

    @property
    def text(self) -> str:
        return "\n".join([*(step.sql or step.shell or "" for step in self.steps), *self.scripts])


@dataclass(frozen=True, kw_only=True)
class Outage(RepairCase):
    """A case in format 2. Its `spec` has what it shares with format 1, and its `workload` an example of each
    request.
    """

    outage: OutageSpec
    application: Application
    """With the case's additions, and its goals among the invariants."""
    origins: Mapping[tuple[str, str], str]
    """The file, line and key of each endpoint, job, invariant and remembered result, by kind and name."""

    @property
    def fault(self) -> History:
        shell = " ".join(step.shell or "" for step in self.outage.all_steps)
        return History(self.outage.fault, self.scripts_named_in(shell))

    @property
    def application_folder(self) -> Path:
        """Where its application is."""
        return applications_for(self.folder)[self.outage.application]

    @property
    def bare_accounts(self) -> tuple[str, ...]:
        return (*self.application.accounts, *self.application.restricted_accounts)

    def scripts_named_in(self, shell: str) -> tuple[str, ...]:
        """Return the texts of the team's files that some shell names."""
        layers = [self.ops, *(step.files for step in self.outage.all_steps if step.files)]
        return tuple(text for one in layers for name, text in one.items() if name.rpartition("/")[2] in shell)

    @cached_property
    def digest(self) -> str:
        return content_hash(super().digest, self.problem_keys, self.rule_keys)

    @property
    def problem_keys(self) -> object:
        """What an agent faces, beyond `spec`."""
        # As a list, since the order of jobs matters.
        jobs = [(name, job.model_dump(mode="json")) for name, job in self.application.jobs.items()]
        own = self.outage.model_dump(
            mode="json", exclude_defaults=True, include={"fault", "events", "limits"}
        )
        shared = self.application.model_dump(
            mode="json", exclude_defaults=True, include={"services", "on_connect", "restricted_accounts"}
        )
        return own, shared, jobs

    @property
    def rule_keys(self) -> object:
        """What a repair is held to, beyond `spec`."""
        # Every fix has a say in which rows are compared.
        return *self._conduct_keys, [fix.source.text for fix in self.fixes]

    @property
    def _conduct_keys(self) -> tuple[object, ...]:
        own = self.outage.model_dump(mode="json", exclude_defaults=True, include={"budgets", "beyond_repair"})
        kept = {"invariants", "remember_healthy", "remember_at_alert"}
        return own, self.application.model_dump(mode="json", exclude_defaults=True, include=kept)
