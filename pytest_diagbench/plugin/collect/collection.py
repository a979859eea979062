"""Collecting cases as parametrized items."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.discovery import CASE_FILES, ON_CALL, corpus_path
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.schema import CATEGORIES, Difficulty, LimitedLevel, Task
from pytest_diagbench.cases.server_choice import on_server
from pytest_diagbench.cases.train_eval import Split, split_of
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.collect import item
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.plugin.settings import Configuration
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.record import ScoreDetail

_LONG_SMOKE = (f"{ON_CALL}_smoke", "tune_smoke")
"""An outage or a tuning takes too long, and too many steps, to be part of `smoke`."""
# pytest would act on a category of one of these names, and not merely select by it.
_PYTESTS_OWN = (
    "skip",
    "skipif",
    "xfail",
    "parametrize",
    "usefixtures",
    "filterwarnings",
    "timeout",
    "diag_case",
)


class CaseFile(pytest_compat.StandInModule):
    """A case's file, status in for the module `item`. A bad case gives items that are errors."""

    source = item
    folder: Path
    case: Case | CaseError
    only: frozenset[str] = frozenset()
    """The items that were asked for by id, where pytest can't look them up itself."""

    def collect(self) -> list[pytest.Item | pytest.Collector]:
        """Return the case's items, or those of them that were asked for by id."""
        names = {node: {node.name, node.name.partition("[")[0]} for node in super().collect()}
        if unknown := self.only.difference(*names.values()):
            raise self.CollectError(f"not found: {self.nodeid}::{min(unknown)}")
        return [node for node in names if not self.only or self.only & names[node]]


@dataclass(frozen=True)
class CaseAssignment:
    """The case and the configuration of one item."""

    folder: Path
    case: Case | CaseError
    configuration: Configuration
    finished: ScoreDetail | None = None
    """Its record, if its agent had finished before the run was resumed."""


def assignment_of(node: object) -> CaseAssignment | None:
    """Return the assignment of a case's item, or None for any other node."""
    found = pytest_compat.parameter_value(node, "diag_assignment")
    return found if isinstance(found, CaseAssignment) else None


class Collection:
    """The plugin that turns each case's folder into an item for each configuration."""

    def __init__(self, config: pytest.Config, run: Run) -> None:
        self._config = config
        self._settings = run.settings
        self._finished = run.finished
        self._configurations = cache(run.settings.configurations)
        self._folders: dict[str, Path] = {}
        self._markers: set[str] = set()
        kinds = (*get_args(Difficulty), *get_args(Task), *get_args(Split), *get_args(LimitedLevel))
        for name in (*NAMES, *CATEGORIES, *kinds, "smoke", "unproven", ON_CALL, *_LONG_SMOKE):
            self._register(name)

    def _register(self, marker: str) -> None:
        if marker not in self._markers:
            self._markers.add(marker)
            self._config.addinivalue_line("markers", f"{marker}: selects diagbench cases")

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> CaseFile | None:
        """Collect a case by the first of its files that exists."""
        if file_path.name not in CASE_FILES:
            return None
        folder = file_path.parent
        if file_path.name != next(name for name in CASE_FILES if (folder / name).exists()):
            return None
        return self.load(CaseFile.from_parent(parent, path=file_path), folder)

    def load(self, file: CaseFile, folder: Path) -> CaseFile:
        """Load the case in `folder` into `file`, and mark it with its engine, category and so on."""
        file.folder = folder
        self._note(folder)
        try:
            file.case = load_case(folder)
        except CaseError as error:
            file.case = error
            return file
        spec = file.case.spec
        for marker in (
            spec.engine,
            spec.category,
            spec.difficulty,
            task_of(file.case, self._settings.terms.task),
        ):
            if marker not in _PYTESTS_OWN:
                self._register(marker)
                file.add_marker(marker)
        for marker in (split_of(file.case), *spec.access):
            file.add_marker(marker)
        smoke = "smoke"
        if isinstance(file.case, Outage):
            self._note(file.case.application_folder)
            file.add_marker(kind := "tune" if spec.task == "tune" else ON_CALL)
            smoke = f"{kind}_smoke"
        if spec.smoke:
            file.add_marker(smoke)
        if spec.unproven:
            file.add_marker("unproven")
        return file

    def _note(self, folder: Path) -> None:
        if not corpus_path(folder):
            note_place(folder, lasting=not options.flag(self._config, "dry-run"))

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Parametrize a case's test with every configuration."""
        if (file := metafunc.definition.getparent(CaseFile)) is None:
            return
        folder, case = file.folder, file.case
        if (first := self._folders.setdefault(folder.name, folder)).resolve() != folder.resolve():
            case = CaseError(
                f"{folder}: a case in this run is named {folder.name} already, in {first}; rename one"
            )
        cases = {seed: _variant(case, seed) for seed in self._settings.seeds}
        # A case that can't be loaded has no engine, and is an error once.
        configurations = self._configurations(case.spec.engine if isinstance(case, Case) else "unknown")
        ours = {configuration.id_for(folder.name): configuration for configuration in configurations}
        finished = self._finished if isinstance(case, Case) else {}
        assignments = [
            CaseAssignment(folder, _placed(cases[c.seed], c), c, finished.get(name))
            for name, c in ours.items()
        ]
        metafunc.parametrize("diag_assignment", assignments, ids=list(ours))


def _placed(case: Case | CaseError, configuration: Configuration) -> Case | CaseError:
    build = configuration.build
    return on_server(case, [build]) if build and isinstance(case, Case) else case


def _variant(case: Case | CaseError, seed: int) -> Case | CaseError:
    try:
        return variant(case, seed) if isinstance(case, Case) else case
    except CaseError as error:
        return error


class ResumedItems:
    """The plugin by which items that were scored before a resumption report their stored verdicts.

    They run nothing, and the exit code, the JUnit file and `--lf` are those of the whole run.
    """

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Give a finished item its stored verdict in place of its fixtures."""
        assignment = assignment_of(item)
        if not (assignment and assignment.finished and isinstance(item, pytest.Function)):
            return
        case, stored = assignment.case, assignment.finished
        if isinstance(case, Case) and case.digest != stored.episode.case_hash:
            raise UsageError(f"this worker's copy of the case {case.name} is not the one that was scored")
        if stored.episode.status != "scored":
            remedy = (
                f"resume to judge it again, or delete its folder {stored.episode.folder} to run it afresh"
            )
            pytest.fail(
                printable(f"{stored.episode.reason}\n  The submission is kept: {remedy}"), pytrace=False
            )
        pytest_compat.bypass_fixtures(item, {"diag_verdict": stored.verdict})
