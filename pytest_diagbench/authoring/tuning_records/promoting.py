"""Proving a script as a case's new record, and writing it."""

import re
import textwrap
from dataclasses import replace
from pathlib import Path

from pytest_diagbench.authoring.proof.check import check_cases
from pytest_diagbench.authoring.tuning_records.script import RecordScript
from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.cases.case import Fix, Source
from pytest_diagbench.cases.oncall.tuning import RECORD, TuningCase, record_first
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.tuning.costs import best_cost, cost_of
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.grading.tuning.record import NOISE


class NewRecord:
    """A script that is to take the place of a case's record, which stays as `keep_as` if that is given."""

    def __init__(self, case: TuningCase, draft: RecordScript, keep_as: str | None) -> None:
        """Raise `UsageError` for a `keep_as` that can't name a new fix."""
        self._case, self._keep_as = case, keep_as
        self._old = next((fix for fix in case.fixes if fix.name == RECORD), None)
        if keep_as is not None and not re.fullmatch(r"\w[\w-]*", keep_as):
            raise UsageError(f"--keep-old takes letters, digits, _ and -, not {keep_as!r}")
        if keep_as in (RECORD, *(fix.name for fix in case.fixes)):
            raise UsageError(f"--keep-old: {case.name} has a fix named {keep_as}; choose another name")
        self.path = self._path(draft.is_sql)
        self._fix = Fix(RECORD, Source("the new record", draft.text), draft.is_sql, None)

    def prove(self, bench: Bench, jobs: int) -> tuple[float, float]:
        """Return the best cost so far, and the script's.

        Raises `CaseError` unless it is cheaper beyond noise, and the case with it passes `diagbench check`.
        """
        fixes = [self._fix, *(fix for fix in self._case.fixes if fix is not self._old)]
        fixes += [replace(self._old, name=self._keep_as)] if self._old and self._keep_as else []
        case = replace(self._case, fixes=record_first(tuple(sorted(fixes, key=lambda fix: fix.name))))
        old, new = best_cost(bench, self._case), cost_of(bench, case, self._fix).total
        if new >= (1 - NOISE) * old:
            raise CaseError(
                f"the script costs {new:,.0f}, and the record {old:,.0f}: it must be over {NOISE:.0%} cheaper"
            )
        (proof,) = check_cases(bench, [case.folder], jobs, load=lambda folder: case)
        if proof.skipped or not proof.holds:
            failures = "\n".join(str(finding) for finding in proof.findings if not finding.holds)
            raise CaseError(f"the script is not proven\n{textwrap.indent(proof.skipped or failures, '  ')}")
        return old, new

    def write(self) -> None:
        """Put the script in the case's `fixes/`. The old record goes only once the new one is there."""
        old = self._path(self._old.is_sql) if self._old else None
        try:
            if old and self._keep_as:
                old.with_stem(self._keep_as).write_bytes(old.read_bytes())
            write_atomically(self.path, self._fix.source.text)
            if old and old != self.path:
                old.unlink()
        except OSError as error:
            raise UsageError(f"can't write to {self.path.parent}: {error.strerror}") from None

    def _path(self, is_sql: bool) -> Path:
        return self._case.folder / "fixes" / f"{RECORD}.{'sql' if is_sql else 'sh'}"
