"""Which outages can share a shift, in what order, and which of them can arrive late."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import Application, OutageStep
from pytest_diagbench.cases.oncall.team_files import CHANGES
from pytest_diagbench.cases.ops import read_ops

_NAME = r"""(?:only\s+)?(?:["`]?\w+["`]?\.)?["`]?(\w+)"""
_READS = re.compile(rf"\b(?:from|join|table)\s+{_NAME}", re.I)
_REWRITES = re.compile(
    rf"\b(?:update|delete\s+from|truncate(?:\s+table)?|(?:merge|replace)\s+into)\s+{_NAME}", re.I
)
_IN_OPS = re.compile(r"""\$\{?OPS\}?"?/([\w./-]+\.\w+)""")
_RESTART = "restart-server"


class Traits:
    """What an outage takes for itself on a server."""

    def __init__(self, outage: Outage) -> None:
        self.outage = outage
        self.files = read_ops(outage.folder, nested=True)
        """Its own, without the application's."""
        self._claims = dict(self._all_claims())

    def clash_with(self, other: "Traits") -> str | None:
        """Return why the two can't be in one shift, or None if they can."""
        for one, another in ((self.outage, other.outage), (other.outage, self.outage)):
            if another.name in one.outage.conflicts:
                return f"{one.name} names {another.name} under `conflicts`"
        for what, value in self._claims.items():
            if what in other._claims and (value is None or value != other._claims[what]):
                return f"both have {what}"
        return None

    @property
    def turn(self) -> int:
        """When its fault is best played. A restart would end sessions, and those may block later steps."""
        spec = self.outage.outage
        if any(_RESTART in (step.shell or "") for step in spec.fault):
            return 0
        return 3 if any(step.session for step in spec.fault) else 2 if spec.events else 1

    def why_not_late(self, application: Application, others: Sequence[Outage]) -> str | None:
        """Return why it must be there from the start of a shift with `others`, or None if it needn't."""
        spec, text = self.outage.outage, self.outage.fault.text
        if spec.events or any(step.session for step in spec.fault):
            return "it has events of its own" if spec.events else "its fault opens sessions"
        if _RESTART in text:
            return "its fault restarts the server"
        if any(job.shell for job in spec.jobs.values()):
            return "its jobs may need its files"
        events = (event for other in others for event in other.outage.events)
        if jobs := _jobs(spec.fault) & _jobs(step for event in events for step in event.do):
            return f"its fault runs the job {min(jobs)}, which another outage's event is to run"
        if tables := _found(_REWRITES, [text]) & _found(_READS, application.remember_at_alert.values()):
            return f"its fault changes {min(tables)}, which the application remembers at the alert"
        return None

    def _all_claims(self) -> Iterator[tuple[str, object]]:
        """Two outages may share what has a value, if that is the same."""
        spec, steps = self.outage.outage, self.outage.outage.all_steps
        endpoints = {name: (s, one) for s, some in spec.services.items() for name, one in some.items()}
        files = self.files | {name: text for step in steps for name, text in (step.files or {}).items()}
        named = (name for step in steps for name in _IN_OPS.findall(step.shell or ""))
        files_made = dict.fromkeys(name for name in named if name not in self.outage.ops)
        remembered = [*spec.remember_healthy, *spec.remember_at_alert]
        remembered += [name for step in steps for name in step.remember or ()]
        kinds: dict[str, Mapping[str, object]] = {
            "the goal": spec.goals,
            "the file": {name: text for name, text in (files_made | files).items() if name != CHANGES},
            "the endpoint or job": {**endpoints, **spec.jobs},
            "`on_connect` for": spec.on_connect,
            "the setting": spec.settings,
            "the session": dict.fromkeys(step.session for step in steps if step.session),
            "the remembered result": dict.fromkeys(remembered),
            "the kept check": {check.name: check for check in spec.keep.checks},
            "an event that runs the job": dict.fromkeys(sorted(_jobs(steps[len(spec.fault) :]))),
            "a cause in": dict.fromkeys(
                o.lower() for cause in self.outage.truth.causes for o in cause.objects
            ),
        }
        yield from ((f"{kind} {name}", value) for kind, some in kinds.items() for name, value in some.items())
        if spec.versions:
            yield "`versions` of their own", spec.versions


def _jobs(steps: Iterable[OutageStep]) -> set[str]:
    return {step.job for step in steps if step.job}


def _found(pattern: re.Pattern[str], texts: Collection[str]) -> set[str]:
    return {name.lower() for text in texts for name in pattern.findall(text)}
