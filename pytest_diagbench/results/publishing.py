"""The last step of each command that writes a run: its dashboard, and the lines that say where both are."""

from pathlib import Path

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.records import record_lines
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.reading import read_run
from pytest_diagbench.results.store.run_folder import RESULT_FILE


def publish(folder: Path, here: Path | None) -> list[str]:
    """Write the dashboard, and return the lines that name it and any new record.

    The results stand even if that fails.
    """
    from pytest_diagbench.results.dashboard import write_dashboard  # Workers have no use for it.

    shown = folder.relative_to(here) if here and folder.is_relative_to(here) else folder
    records = []
    try:
        records = record_lines(shown, read_run(folder).episodes)
        page = str(shown / write_dashboard([folder], folder).name)
    except UsageError as error:
        page = f"not written: {error}"
    return [printable(line) for line in (*records, f"results: {shown / RESULT_FILE}", f"dashboard: {page}")]
