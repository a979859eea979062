"""A copy of an outage's `$OPS` on this host, for a person whose SQL prompt has no shell beside the server."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_diagbench.cases.ops import OPS_FOLDER
from pytest_diagbench.cli.options import tell
from pytest_diagbench.episode.oncall.team_files import read_team_files
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.workload.services.application import RunningApplication

_REFRESH_SECONDS = 1.0


@contextmanager
def live_files(running: RunningApplication) -> Iterator[Path]:
    """Yield a folder with the team's files. For the block, it and the services' logs are kept up to date."""
    stopped, written = threading.Event(), dict[str, str]()

    def refresh() -> None:
        running.logs.write()
        for name, text in read_team_files(running.server, logs=True, metrics=True).items():
            path, before = folder / name, written.get(name, "")
            if name not in written or text != before:
                path.parent.mkdir(parents=True, exist_ok=True)
                is_longer = text.startswith(before)  # A log is added to, so that `tail -f` can follow it.
                with path.open("a" if is_longer else "w", encoding="utf-8") as file:
                    file.write(text.removeprefix(before))
                written[name] = text

    def follow() -> None:
        try:
            while not stopped.wait(_REFRESH_SECONDS):
                running.traffic.advance(_REFRESH_SECONDS, wait=False)  # Failed requests are tried again.
                refresh()
        except (HarnessError, OSError) as error:
            tell(f"the logs are no longer written: {error}")

    with tempfile.TemporaryDirectory(prefix="diagbench-") as scratch:
        folder = Path(scratch)
        refresh()
        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield folder / OPS_FOLDER
        finally:
            stopped.set()
            thread.join()
