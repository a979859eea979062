"""What the controller settles before the first episode: the backend, the manifest, the folder and SIGTERM."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

import pytest

from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.store.configuration import settings_options
from pytest_diagbench.results.store.describing import new_manifest
from pytest_diagbench.results.store.record import Manifest, Shard
from pytest_diagbench.results.store.redaction import redacted


def manifest_of(config: pytest.Config, run: Run, shard: Shard | None) -> Manifest:
    """Return the manifest of the run that the options ask for."""
    settings = run.settings
    selection = {
        "the path": " ".join(sorted(map(os.path.normpath, run.paths))),
        "-k": config.option.keyword,
        "-m": config.option.markexpr,
    }
    options = {
        "agents": list(settings.agents),
        "models": list(map(str, settings.models)),
        "tiers": settings.tiers,
        **settings_options([(one.model, one.settings) for one in settings.configurations()]),
        "backend": run.backend,
        "seeds": settings.seeds,
        "repeat": settings.repeat,
    }
    given = {name: text for name, text in selection.items() if text}
    return new_manifest(settings.terms, redacted(options, settings.secrets), selection=given, shard=shard)


def out_path(run: Run, manifest: Manifest) -> Path:
    """Return the run's folder."""
    return run.settings.here / Path(run.settings.out or f"reports/{manifest.run}").expanduser()


def early_backend(config: pytest.Config, run: Run) -> str:
    """Choose the backend now if a repair will need one, and return its name or else the option's value.

    Raises if a needed one can't work. It goes by the paths, since under xdist the controller never sees the
    items.
    """
    task = run.settings.terms.task
    if task == "rca" or (task is None and not any(map(_needs_a_server, run.case_folders()))):
        return run.settings.backend
    try:
        return run.bench.backend.name
    except HarnessError:
        if task is None and (config.option.keyword or config.option.markexpr):
            # The selection may leave no repair. Any that it does leave will be an error.
            return run.settings.backend
        raise


def _needs_a_server(folder: Path) -> bool:
    try:
        return load_case(folder).spec.task != "rca"
    except CaseError:
        return False  # Its item reports it.


@contextmanager
def interrupted_by_sigterm() -> Iterator[None]:
    """Make SIGTERM, by which CI and containers cancel a job, end the run as Ctrl-C does.

    A handler of the project's own is left in place.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    ours = os.getpid()

    def interrupt(number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one kills.
        if os.getpid() != ours:  # A process that an agent has forked.
            signal.raise_signal(number)
        raise KeyboardInterrupt("SIGTERM")

    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
