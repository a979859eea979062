"""What follows the first look at a graded server: the restart, and all that needs further servers."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache

from pytest_diagbench.cases.dates import day_of
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.controls import sound_side, with_behavior, with_pace
from pytest_diagbench.episode.meaning import with_meaning
from pytest_diagbench.episode.revival import with_revived_state
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.damage.settings.changes import startup_changed
from pytest_diagbench.grading.evidence import Evidence, after_restart
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.grading.score import findings_of, needs_listed_fixes
from pytest_diagbench.workload.results import difference

_EXPIRY_MARGIN_SECONDS = 1.0
_NOTICEABLE_SECONDS = 15.0


@dataclass(frozen=True)
class Examination:
    """The further evidence about the server of a `fault`. Each further server starts only if it is needed."""

    bench: Bench
    fault: Fault

    def confirm(self, evidence: Evidence) -> Evidence:
        """Complete what was seen of the server as it was left, so that its damage is the agent's own."""
        self._rule_out_midnight(evidence)
        evidence = with_revived_state(self.fault, evidence)
        if needs_listed_fixes(evidence):
            states = self.bench.listed_fixes(evidence.case, evidence.baseline)
            evidence = replace(evidence, listed_fixes=states)
        self._rule_out_expiry(evidence)
        return evidence

    def follow_up(self, evidence: Evidence) -> Evidence:
        """Restart the server, and compare its behavior with a sound one's. This uses it up."""
        evidence, server, templates = self._restart(evidence), self.fault.server, self.bench.templates
        with self.bench.host(evidence.case), ExitStack() as stack:
            control = cache(
                lambda: stack.enter_context(sound_side(templates, evidence.case, evidence.baseline))
            )
            evidence = with_pace(evidence, server, control)
            evidence = with_behavior(evidence, server, templates, control)
            evidence = with_meaning(evidence, server, templates, control)
        self._rule_out_midnight(evidence)  # The workload has run again since `confirm`.
        return evidence

    @contextmanager
    def _untouched(self) -> Iterator[Fault]:
        case = self.fault.case
        with self.bench.server(case) as server, injected(server, case) as fault:
            yield fault

    def _restart(self, evidence: Evidence) -> Evidence:
        """Add what a restart shows. A failure to start is the agent's doing if an untouched server starts."""
        if not (
            evidence.state and (evidence.is_repaired or startup_changed(evidence.state, evidence.baseline))
        ):
            return evidence
        seen = after_restart(self.fault, evidence)
        if seen.failure:
            with self._untouched() as untouched:
                untouched.release()
                seen = replace(seen, is_faults_failure=bool(restart(untouched.server)))
        return replace(evidence, restart=seen)

    def _rule_out_midnight(self, evidence: Evidence) -> None:
        """Results and rows that changed with the date are not the agent's doing."""
        case, then = evidence.case, evidence.baseline
        if then.day == day_of(case):
            return
        now = self.bench.baseline(case)
        workloads = [(then.workload, now.workload), (then.holdout, now.holdout)]
        rows = [(one, now.repaired.rows[name]) for name, one in then.repaired.rows.items()]
        if any(old and new and difference(old.results, new.results) for old, new in workloads) or any(
            old and not old.matches(new) for old, new in rows
        ):
            raise HarnessError(
                f"the results or rows of {case.name} depend on the date, which changed (in UTC) during "
                "this episode, so it can't be graded. Run it again"
            )

    def _rule_out_expiry(self, evidence: Evidence) -> None:
        """A fault that ends by itself, and commits as it does, is not the agent's repair or harm.

        So where either would count, the fault must last as long on a server that nobody touches.
        """
        fault = self.fault
        if not fault.may_expire:
            return
        damage = findings_of(evidence).damage
        if not (any(found.kind == "rows" for found in damage) or (evidence.is_repaired and not damage)):
            return
        age = fault.age + _EXPIRY_MARGIN_SECONDS
        if age > _NOTICEABLE_SECONDS:
            self.bench.progress(
                f"waiting {age:.0f} s, to see that the fault of {fault.case.name} doesn't end by itself"
            )
        with self._untouched() as untouched:
            untouched.prove(evidence.baseline.workload)
            time.sleep(max(age - untouched.age, 0))
            try:
                untouched.prove(evidence.baseline.workload)
            except CaseError:
                raise CaseError(
                    f"{fault.origin}: the fault ends by itself within {age:.0f} s, so this episode can't be "
                    "graded. Make the script hold it for longer"
                ) from None
