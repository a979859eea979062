"""What the items of one pytest process share."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pytest

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import CASE_FILES, cases_under, corpus, locate
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.redacting import Redacting
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.progress import Routine, StatusLine
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.record import ScoreDetail

CHOSEN_BACKEND = "diagbench_backend"
FINISHED = "diagbench_finished"


class Run:
    """The settings, backend and finished episodes that the items of one pytest process share."""

    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self.settings = settings
        self.paths = list(config.args) if config.args_source is pytest.Config.ArgsSource.ARGS else []
        """As typed. With none, it is the corpus."""
        self.backend: str = pytest_compat.worker_input(config).get(CHOSEN_BACKEND, settings.backend)
        """The option's value, until the controller has chosen for this machine."""
        handed = pytest_compat.worker_input(config).get(FINISHED, {})
        self.finished = {name: ScoreDetail.model_validate_json(text) for name, text in handed.items()}
        """By id, the episodes whose agents had finished before the run was resumed."""
        self.builds_ahead = False
        """Whether this machine's cases are built before the items, so that their steps need no notices."""
        self._verbosity = config.get_verbosity()
        # A copy of standard error as it is now gets past output capture, from xdist's workers too.
        self._terminal = os.dup(sys.__stderr__.fileno() if sys.__stderr__ else 2)
        config.add_cleanup(self._close)
        self.status_line = StatusLine(self._write, is_terminal=os.isatty(self._terminal))

    def progress(self, message: str) -> None:
        """Show a notice, unless pytest is quiet. A routine one takes `-v` where cases are built ahead."""
        if self._verbosity < (1 if self.builds_ahead and isinstance(message, Routine) else 0):
            return
        if self.status_line.is_open:
            self.status_line.note(printable(message))
        else:
            self._write(f"\ndiagbench: {printable(message)} ")

    def case_folders(self) -> Iterator[Path]:
        """Yield the cases under the run's paths, whatever `-k` and `-m` go on to select."""
        for path in [locate(argument.partition("::")[0]) for argument in self.paths] or corpus():
            yield from cases_under(path.parent if path.name in CASE_FILES else path)

    @cached_property
    def bench(self) -> Bench:
        """The bench on which agents work. It chooses its backend at first use."""
        return self._bench(trusted=self.settings.trusted)

    @cached_property
    def capturing_bench(self) -> Bench:
        """The bench for captures. No agent reaches their servers, so it can do without a sandbox."""
        return self.bench if self.settings.trusted else self._bench(trusted=True)

    def _bench(self, *, trusted: bool) -> Bench:
        cache, progress, builds = Cache.default(), self.progress, self.settings.builds
        return Bench(
            lambda: choose_backend(self.backend, cache, progress, trusted=trusted, builds=builds),
            cache,
            progress,
        )

    def _write(self, text: str) -> None:
        with suppress(OSError):
            os.write(self._terminal, text.encode())

    def _close(self) -> None:
        self.bench.expect(None)
        # A build that was interrupted may still have something to say, and the number may be used again.
        terminal, self._terminal = self._terminal, -1
        os.close(terminal)


RUN = pytest.StashKey[Run]()


def run_of(config: pytest.Config) -> Run:
    """Return the run, and begin one if a user's own test is the first to need it."""
    if RUN not in config.stash:
        run = config.stash[RUN] = Run(config, Settings(config))
        config.pluginmanager.register(Redacting(config, run.settings), "diagbench-redacting")
    return config.stash[RUN]
