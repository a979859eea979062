"""Collecting the packaged corpus as if it lay in the user's rootdir.

Given its real path, pytest would walk down to it from the top: ids would differ from machine to machine,
`-k` would match the folders on the way, and their conftest files would be loaded.
"""

from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from pytest_diagbench.cases.discovery import CASE_FILES, cases_under, corpus, corpus_path, locate
from pytest_diagbench.plugin.collect.collection import CaseFile, Collection


class PackagedCorpus(pytest.Directory):
    """The collector of the packaged cases.

    Its path, like its files', is the rootdir's. So the user's conftest applies, and `--lf` skips none.
    """

    files: list[CaseFile]

    def collect(self) -> Iterator[CaseFile]:
        """Yield the cases that were asked for."""
        yield from self.files


class PackagedCases:
    """The plugin that collects the packaged cases that the command line names, or all of them."""

    def __init__(self, config: pytest.Config, collection: Collection) -> None:
        """Take over those of pytest's arguments that mean packaged cases."""
        self._collection = collection
        self._arguments: list[str] = []
        if config.args_source is not pytest.Config.ArgsSource.ARGS:
            folders = corpus()
            config.args[:] = [str(folder) for folder in folders if not folder.is_absolute()]
            self._arguments = [folder.name for folder in folders if folder.is_absolute()]
        elif not config.option.pyargs:
            self._arguments = list(filter(_is_packaged, config.args))
            config.args[:] = [argument for argument in config.args if argument not in self._arguments]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Add the packaged cases to what the session has collected."""
        report = yield
        if isinstance(collector, pytest.Session) and self._arguments:
            root = collector.config.rootpath
            parent = PackagedCorpus.from_parent(collector, path=root, name="corpus")
            parent.files = list(self._files(parent))
            report.result.append(parent)
        return report

    def _files(self, parent: PackagedCorpus) -> Iterator[CaseFile]:
        wanted: dict[Path, set[str]] = {}
        for argument in self._arguments:
            path, _, item = argument.partition("::")
            found = locate(path)
            for folder in cases_under(found.parent if found.name in CASE_FILES else found):
                wanted.setdefault(folder, set()).add(item)
        ignored = parent.config.getoption("ignore") or []
        for folder, items in wanted.items():
            path = ((corpus_path(folder) or folder) / CASE_FILES[0]).as_posix()
            if not any(map(Path(path).is_relative_to, ignored)):
                file = CaseFile.from_parent(parent, path=parent.path, name=path, nodeid=path)
                file.only = frozenset() if "" in items else frozenset(items)
                yield self._collection.load(file, folder)


def _is_packaged(argument: str) -> bool:
    path = argument.partition("::")[0]
    found = locate(path)
    return found != Path(path) and ".." not in found.parts and found.exists()
