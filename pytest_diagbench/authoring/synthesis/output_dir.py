"""The folder that a batch writes its cases to. Nothing that is there is ever overwritten."""

import filecmp
import shutil
import stat
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import yaml

from pytest_diagbench.authoring.synthesis.draft import Draft, read_draft, write_draft
from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import BASES, DATASETS, datasets_for, require_outside_cases
from pytest_diagbench.cases.dumps.dump import is_same_script, read_script, save_script, suffix_for
from pytest_diagbench.cases.files import read_text
from pytest_diagbench.cases.oncall.copying import bring_application
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.errors import UsageError
from pytest_diagbench.folder_lock import lock_folder

WORK = ".work"
"""Hidden, so that no run collects an unproven draft."""


class OutputDir:
    """The output folder of `synth`, `reproduce`, `filter` or `revise`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def locked(self) -> AbstractContextManager[None]:
        """Keep other batches out of the folder."""
        require_outside_cases(self.path)
        return lock_folder(self.path, f"{WORK}/.lock", writer="batch")

    def work(self, name: str) -> Path:
        """Return a job's own folder, which outlasts the batch."""
        folder = self.path / WORK / name
        folder.mkdir(exist_ok=True)
        return folder

    def lay_out(self, name: str, draft: Draft) -> Path:
        """Write a draft to a folder that finds the same datasets and causes as the published case will."""
        folder = self.work(name) / "draft" / name
        shutil.rmtree(folder, ignore_errors=True)
        write_draft(folder, draft)
        return folder

    def require_free(self, name: str, original: Path | None = None) -> None:
        """Raise `UsageError` if a case `name` is here, unless it is an exact copy of `original`."""
        folder = self.path / name
        if folder.exists() and not (original and read_draft(folder) == read_draft(original)):
            raise UsageError(f"{folder} is there already, from other inputs; move it, or give -o another")

    def publish(self, name: str, draft: Draft, original: Path | None = None) -> None:
        """Put a case in place all at once. It may replace an exact copy of its `original`."""
        self.require_free(name, original)
        ready, old = self.lay_out(name, draft), self.work(name) / "replaced"
        for file in draft:
            if original and (original / file).exists():
                (ready / file).chmod((original / file).stat().st_mode | stat.S_IWUSR)
        shutil.rmtree(old, ignore_errors=True)
        if (self.path / name).exists():
            (self.path / name).rename(old)
        ready.rename(self.path / name)
        shutil.rmtree(old, ignore_errors=True)

    def copy(self, original: Path) -> None:
        """Publish an unchanged copy of the case in `original`."""
        self.publish(original.name, read_draft(original), original)

    def add_dataset(self, name: str, engine: str, script: Source) -> None:
        """Store a dataset as one file, unless the cases here find the same one already."""
        found = datasets_for(self.path / WORK, engine).get(name)
        if found and is_same_script(read_script(found, engine), script):
            return
        path = self.path / DATASETS / f"{name}.{engine}{suffix_for(script)}"
        partial = self.path / WORK / ".dataset"
        partial.parent.mkdir(exist_ok=True)
        save_script(script, engine, partial)
        if found and found.parent.resolve() == path.parent.resolve():
            is_same = filecmp.cmp(partial, found, shallow=False)
            partial.unlink()
            if not is_same:
                raise UsageError(f"{path} is another dataset of that name; give -o another folder")
            return
        path.parent.mkdir(exist_ok=True)
        partial.rename(path)

    def add_dependencies(self, cases: Sequence[Case]) -> None:
        """Copy the datasets, base databases, applications and private causes that lie above these cases."""
        needed: dict[tuple[str, str], Case] = {}
        for case in cases:
            if case.dataset and case.spec.dataset:
                first = needed.setdefault((case.spec.dataset, case.spec.engine), case)
                if not is_same_script(first.layers[0], case.dataset):
                    raise UsageError(
                        f"{first.name} and {case.name} build on different datasets named "
                        f"{case.spec.dataset}; give each an output folder of its own"
                    )
        for (name, engine), case in needed.items():
            self.add_dataset(name, engine, case.layers[0])
        for dump in {case.dump for case in cases if case.dump}:
            self._add_base(dump)
        for case in cases:
            if isinstance(case, Outage):
                bring_application(case, self.path / WORK)
        known = catalogue_for(self.path / WORK)
        if private := {c: text for case in cases for c, text in case.catalogue.items() if c not in known}:
            path = self.path / "causes.yaml"
            before = f"{read_text(path).rstrip()}\n" if path.exists() else ""
            write_atomically(path, before + yaml.safe_dump(private, allow_unicode=True))

    def _add_base(self, dump: Path) -> None:
        """Copy a base database. Its name holds its hash, so one of that name is the same."""
        path, partial = self.path / BASES / dump.name, self.path / WORK / ".base"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            shutil.copyfile(dump, partial).rename(path)
