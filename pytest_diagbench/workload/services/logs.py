"""The services' logs and metrics, which are written beside the server from the journal."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from pytest_diagbench.cases.oncall.schema import Application
from pytest_diagbench.cases.oncall.team_files import BACKUPS, LOGS, METRICS
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.services.journal import JournalEntry, RequestJournal

JOBS_LOG = f"{LOGS}/jobs.log"
_METRICS_SECONDS = 10.0
_HEADER = "time,service,endpoint,requests,errors,mean_ms,max_ms\n"
_MOST_LINES_AT_ONCE = 5000
_WORDS = {
    "acknowledged": "ok",
    "retried": "error, will retry",
    "failed": "FAILED",
    "unknown": "outcome unknown",
}


@dataclass
class RequestTally:
    """The tries of one endpoint over some time."""

    requests: int = 0
    errors: int = 0
    seconds: float = 0.0
    longest: float = 0.0

    def add(self, entry: JournalEntry) -> None:
        """Count a try."""
        self.requests += 1
        self.errors += entry.status != "acknowledged"
        self.seconds += entry.seconds
        self.longest = max(self.longest, entry.seconds)


class ServiceLogs:
    """The files in `$OPS/logs`. An agent may change or remove them, and nothing is graded by them."""

    def __init__(self, server: Server, application: Application, journal: RequestJournal) -> None:
        self._server, self._journal, self._endpoints = server, journal, application.endpoints
        self._service_of = {name: service for service, some in application.services.items() for name in some}
        self._position = 0
        self._tallies: defaultdict[str, RequestTally] = defaultdict(RequestTally)
        self._since = self._latest = 0.0
        self._lines: defaultdict[str, list[str]] = defaultdict(list)
        self._lines |= {f"{LOGS}/{name}.log": [] for name in application.services} | {METRICS: [_HEADER]}
        self.totals: defaultdict[str, RequestTally] = defaultdict(RequestTally)
        """By endpoint, as far as the logs have been written."""
        self._append()

    def write(self, *, with_metrics: bool = False) -> None:
        """Bring the logs up to date. The metrics get their rows every few seconds, or else on request."""
        for count, (position, entry) in enumerate(self._journal.read(self._position), 1):
            self._position = position
            if entry.at - self._since >= _METRICS_SECONDS:
                self._close_interval(entry.at)
            self._note(entry)
            if count % _MOST_LINES_AT_ONCE == 0:
                self._append()
        if with_metrics:
            self._close_interval(self._latest)
        self._append()

    def _note(self, entry: JournalEntry) -> None:
        name, self._latest = entry.name, entry.at
        for row in entry.sent if entry.status == "acknowledged" else ():
            self._lines[f"{LOGS}/sent/{name}.log"].append(f"{_stamp(entry.at)} {row}\n")
        if name not in self._endpoints:
            ending = f"FAILED: {entry.error}" if entry.error else "ok"
            self._lines[JOBS_LOG].append(f"{_stamp(entry.at)} {name} {entry.seconds:.2f} s {ending}\n")
            return
        self._tallies[name].add(entry)
        self.totals[name].add(entry)
        if entry.error or self._endpoints[name].logged:
            ending = _WORDS[entry.status] + f": {entry.error}" * bool(entry.error)
            line = f"{_stamp(entry.at)} {name} token={entry.token} {json.dumps(entry.params)} {ending}\n"
            self._lines[f"{LOGS}/{self._service_of[name]}.log"].append(line)

    def _close_interval(self, next_begins: float) -> None:
        for name, one in sorted(self._tallies.items()):
            mean = one.seconds / one.requests
            figures = f"{one.requests},{one.errors},{1000 * mean:.1f},{1000 * one.longest:.1f}"
            self._lines[METRICS].append(f"{_stamp(self._latest)},{self._service_of[name]},{name},{figures}\n")
        self._tallies.clear()
        self._since = next_begins

    def _append(self) -> None:
        if self._lines:
            self._server.shell("\n".join(self._script()), stdin="".join(map("".join, self._lines.values())))
        self._lines.clear()

    def _script(self) -> Iterator[str]:
        yield f'cd "$OPS" && mkdir -p {LOGS}/sent {BACKUPS} || exit'
        for name, lines in self._lines.items():
            size = sum(len(line.encode()) for line in lines)
            # It never waits for a pipe that an agent has put there.
            yield f"dd iflag=count_bytes,fullblock count={size} bs=64K {_APPENDING} of={shlex.quote(name)}"


_APPENDING = "oflag=append,nonblock conv=notrunc status=none"


def _stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(" ", "milliseconds").removesuffix("+00:00")
