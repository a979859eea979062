"""What an agent finds in `$OPS`: the application's files, the case's, and those made from the services."""

import re
from collections.abc import Iterator, Mapping

from pytest_diagbench.cases.oncall.requests import closed
from pytest_diagbench.cases.oncall.schema import Application

CHANGES = "changes.log"
LOGS = "logs"
METRICS = f"{LOGS}/metrics.csv"
BACKUPS = "backups"

_AGE = re.compile(r"today\b|-(\d+) days?\b")


def laid_over(*layers: Mapping[str, str]) -> dict[str, str]:
    """Return the files of all `layers`, where a later one wins, and their change logs as one."""
    files = {name: text for layer in layers for name, text in layer.items()}
    if logs := [layer[CHANGES] for layer in layers if CHANGES in layer]:
        # By age, or the last lines would always be the case's own.
        entries = sorted((entry for log in logs for entry in _aged(log)), key=lambda entry: -entry[0])
        files[CHANGES] = "".join(f"{line}\n" for _, line in entries)
    return dict(sorted(files.items()))


def as_todays(line: str, log: str) -> str:
    """Return `line` behind today's age, set out as in `log`, unless it begins with an age of its own."""
    found = re.search(r"^today[ \t]+", log, re.MULTILINE)
    return line if _AGE.match(line) else (found[0] if found else "today  ") + line


def described(application: Application) -> dict[str, str]:
    """Return each service's SQL, and the list of jobs, by file name."""
    files = {f"services/{name}.sql": "\n".join(_service(application, name)) for name in application.services}
    jobs = (
        f"## {name}\n\nAs `{job.account}`."
        + " The rows that it returns are sent out." * job.sends
        + f"\n\n```{'sql' if job.sql else 'sh'}\n{job.sql or job.shell}\n```\n"
        for name, job in application.jobs.items()
    )
    return files | {"jobs.md": "\n".join(["# Nightly jobs, in the order in which they run\n", *jobs])}


def _aged(log: str) -> Iterator[tuple[int, str]]:
    """A line without an age goes with the one above it. At the top, it is today's."""
    days = 0
    for line in log.splitlines():
        if found := _AGE.match(line):
            days = int(found[1] or 0)
        yield days, line


def _service(application: Application, name: str) -> Iterator[str]:
    if name in application.on_connect:
        yield f"-- On each new connection\n{closed(application.on_connect[name])}"
    for endpoint, one in application.services[name].items():
        ranges = "".join(f", :{param} from {low} to {high}" for param, (low, high) in one.params.items())
        sends = ". The rows that it returns are sent out" * one.sends
        yield f"-- {endpoint}: {one.per_second:g} a second{ranges}{sends}\n{closed(one.sql)}"
