"""`--diag-dry-run`: make the checks that need no server and no model, and print the plan."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pytest

from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.episode.budget import limits_for
from pytest_diagbench.errors import CaseError, DiagbenchError
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Usage
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import CaseAssignment, assignment_of
from pytest_diagbench.plugin.collect.sharding import Sharding
from pytest_diagbench.plugin.controller.gates import Gates
from pytest_diagbench.plugin.controller.resuming import CurrentCases
from pytest_diagbench.plugin.controller.run_setup import manifest_of, out_path
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.reports.text import columns, printable
from pytest_diagbench.results.store.resuming import UnfinishedRun
from pytest_diagbench.results.store.run_folder import require_no_run

_THOUSAND = 1000


class DryRun:
    """The plugin that takes the controller's place in a dry run."""

    def __init__(self, config: pytest.Config, run: Run, sharding: Sharding) -> None:
        self._run = run
        self._settings = run.settings
        self._sharding = sharding
        self._lines: list[str] = []
        pytest_compat.turn_off_workers(config)  # No worker is needed to collect.

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Refuse the baseline or the folder that a real run would refuse."""
        run = self._run
        try:
            manifest = manifest_of(session.config, run, self._sharding.shard)
            Gates(run.settings, manifest)
            if not run.settings.resume:
                require_no_run(out_path(run, manifest))
                return
            cases = CurrentCases(run)
            unfinished = UnfinishedRun.read(out_path(run, manifest), cases.match)
            if run.backend == "auto":  # What it would choose can't be known without trying.
                manifest.options["backend"] = unfinished.manifest.options.get("backend")
            unfinished.require_same(manifest, cases.changed(unfinished))
            run.finished.update(unfinished.finished)
        except DiagbenchError as error:
            raise pytest.UsageError(printable(str(error))) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Work out the plan, and run no item. A broken case fails the run."""
        assignments = list(filter(None, map(assignment_of, session.items)))
        broken = dict.fromkeys(str(one.case) for one in assignments if not isinstance(one.case, Case))
        session.testsfailed += len(broken)
        self._lines = [*self._plan(assignments), *(f"ERROR {problem}" for problem in broken)]
        return True

    def _plan(self, assignments: Sequence[CaseAssignment]) -> Iterator[str]:
        settings, terms = self._settings, self._settings.terms
        cases = {one.folder: one.case for one in assignments if isinstance(one.case, Case)}
        kinds = Counter(f"{case.spec.engine} {task_of(case, terms.task)}" for case in cases.values())
        to_run = Counter(one.configuration.label for one in assignments if not one.finished)
        done = Counter(one.configuration.label for one in assignments if one.finished)
        rows = [(label, str(to_run[label]), str(done[label] or "")) for label in sorted({*to_run, *done})]
        yield from columns([("configuration", "episodes to run", "finished"), *rows])
        yield ""
        models = [("agent", model) for model in settings.models]
        models += [("judge", terms.judge)] if terms.judge else []
        if models:
            heading = ("model", "for", "server", "key", "$ a million tokens in/out")
            yield from columns([heading, *(self._model(role, model) for role, model in models)])
            yield ""
        yield f"cases: {', '.join(f'{n} {kind}' for kind, n in sorted(kinds.items())) or 'none'}"
        yield self._episodes([one.case for one in assignments if not one.finished])
        if settings.baseline and settings.reruns:
            yield f"reruns: at most {settings.reruns} of each case that flips against {settings.baseline}"
        if unjudged := sum(one.episode.status != "scored" for one in self._run.finished.values()):
            yield f"stored submissions to judge: {unjudged}"
        yield f"spending: {'no cap' if settings.max_cost is None else f'capped at ${settings.max_cost:g}'}"
        yield f"results: {settings.out or 'reports/<run id>'}"
        yield "Nothing was run, and no key was tried. `diagbench doctor` checks the backends."

    def _episodes(self, cases: Sequence[Case | CaseError]) -> str:
        chosen = self._settings.terms.limits
        counts = Counter(limits_for(case if isinstance(case, Case) else None, chosen) for case in cases)
        kinds = sorted(counts or [limits_for(None, chosen)], key=lambda one: (one.steps, one.seconds))
        parts = [
            f"{counts[one]} " * (len(kinds) > 1) + f"of at most {one.steps} steps and {one.seconds:g} s"
            for one in kinds
        ]
        return f"episodes: {len(cases)}, {'; '.join(parts)}"

    def _model(self, role: str, model: Model) -> tuple[str, ...]:
        # A million in one request would be charged at the rate for long prompts.
        usages = Usage(input_tokens=_THOUSAND), Usage(output_tokens=_THOUSAND)
        costs = [self._settings.prices.of_usage(str(model), model.base_url, usage) for usage in usages]
        return (
            str(model),
            role,
            model.base_url or "hosted",
            model.key_source or "none",
            "unknown" if None in costs else "/".join(f"{(cost or 0) * _THOUSAND:g}" for cost in costs),
        )

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the plan."""
        if self._lines:
            terminalreporter.section("diagbench: the plan")
            terminalreporter.write(printable("\n".join(self._lines)) + "\n")
