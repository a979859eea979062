"""Collecting cases as parametrized items."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import pytest

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.discovery import CASE_FILES
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import CATEGORIES, Difficulty, Task
from pytest_diagbench.cases.train_eval import Split, split_of
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import CaseError
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect import item
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.plugin.settings import Configuration
from pytest_diagbench.results.store.record import ScoreDetail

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
    """A case's file, standing in for the module `item`. A bad case gives items that are errors."""

    source = item
    folder: Path
    case: Case | CaseError
    only: frozenset[str] = frozenset()
    """The items that were asked for by id, where pytest can't look them up itself."""

    def collect(self) -> list[pytest.Item | pytest.Collector]:
        names = {node: {node.name, node.name.partition("[")[0]} for node in super().collect()}
        if unknown := self.only.difference(*names.values()):
            raise self.CollectError(f"not found: {self.nodeid}::{min(unknown)}")
        return [node for node in names if not self.only or self.only & names[node]]


@dataclass(frozen=True)
class Assignment:
    """What one item is to do."""

    folder: Path
    case: Case | CaseError
    configuration: Configuration
    finished: ScoreDetail | None = None
    """Its record, if its agent had finished before the run was resumed."""


def assignment_of(node: object) -> Assignment | None:
    """None for anything but a case's item."""
    found = pytest_compat.parameter_value(node, "diag_assignment")
    return found if isinstance(found, Assignment) else None


class Collection:
    def __init__(self, config: pytest.Config, run: Run) -> None:
        self._config = config
        self._settings = run.settings
        self._finished = run.finished
        self._configurations = run.settings.configurations()
        self._folders: dict[str, Path] = {}
        self._markers: set[str] = set()
        kinds = (*get_args(Difficulty), *get_args(Task), *get_args(Split))
        for name in (*NAMES, *CATEGORIES, *kinds, "smoke", "unproven"):
            self._register(name)

    def _register(self, marker: str) -> None:
        if marker not in self._markers:
            self._markers.add(marker)
            self._config.addinivalue_line("markers", f"{marker}: selects diagbench cases")

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> CaseFile | None:
        if file_path.name not in CASE_FILES:
            return None
        folder = file_path.parent
        if file_path.name != next(name for name in CASE_FILES if (folder / name).exists()):
            return None
        return self.load(CaseFile.from_parent(parent, path=file_path), folder)

    def load(self, file: CaseFile, folder: Path) -> CaseFile:
        file.folder = folder
        try:
            file.case = load_case(folder)
        except CaseError as error:
            file.case = error
            return file
        spec = file.case.spec
        for marker in (spec.engine, spec.category, spec.difficulty, self._settings.terms.task or spec.task):
            if marker not in _PYTESTS_OWN:
                self._register(marker)
                file.add_marker(marker)
        file.add_marker(split_of(file.case))
        if spec.smoke:
            file.add_marker("smoke")
        if spec.unproven:
            file.add_marker("unproven")
        return file

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if (file := metafunc.definition.getparent(CaseFile)) is None:
            return
        folder, case = file.folder, file.case
        if (first := self._folders.setdefault(folder.name, folder)).resolve() != folder.resolve():
            case = CaseError(
                f"{folder}: a case in this run is named {folder.name} already, in {first}; rename one"
            )
        cases = {seed: _variant(case, seed) for seed in self._settings.seeds}
        ours = {configuration.id_for(folder.name): configuration for configuration in self._configurations}
        finished = self._finished if isinstance(case, Case) else {}
        assignments = [Assignment(folder, cases[c.seed], c, finished.get(name)) for name, c in ours.items()]
        metafunc.parametrize("diag_assignment", assignments, ids=list(ours))


def _variant(case: Case | CaseError, seed: int) -> Case | CaseError:
    try:
        return variant(case, seed) if isinstance(case, Case) else case
    except CaseError as error:
        return error
