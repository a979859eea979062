"""An application on one server: its traffic, its jobs, and what the harness remembers of it."""

import itertools
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import NightlyJob
from pytest_diagbench.engines.connection import Query, SqlError, Table
from pytest_diagbench.engines.services import SavedResult
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.script import PATIENCE_SECONDS
from pytest_diagbench.workload.services.client import MOST_SENT_ROWS
from pytest_diagbench.workload.services.journal import JournalEntry, as_sent
from pytest_diagbench.workload.services.logs import ServiceLogs
from pytest_diagbench.workload.services.process import TrafficProcess

_JOB_SECONDS = 600.0
_SHOWN_CHARACTERS = 300


class RunningApplication:
    """An outage's application on a server. Its traffic starts out paused."""

    def __init__(self, server: Server, case: Outage) -> None:
        self.server, self.case = server, case
        self.traffic = TrafficProcess(server, case.application)
        self.logs = ServiceLogs(server, case.application, self.traffic.journal)
        self.remembered: dict[str, SavedResult] = {}
        self.interrupted: dict[str, str] = {}
        """The endpoints of which a live request failed twice with an error, as of the last `pause`."""

    def close(self) -> None:
        """End the traffic's process."""
        self.traffic.close()

    def pause(self) -> None:
        """Stop the live traffic, and note what has failed. Until it starts again, nothing counts as live."""
        self.traffic.pause()
        failures = self.traffic.take_failures().items()
        self.interrupted = {
            name: error for name, (is_error, error) in failures if is_error
        } | self.interrupted

    @contextmanager
    def paused(self, *, is_live: bool = True) -> Iterator[None]:
        """Keep the live traffic away for the block, in which the harness sends requests of its own."""
        self.pause()
        try:
            yield
        finally:
            self.traffic.take_failures()
            if is_live:
                self.traffic.start()

    def forward(self, count: int, stream: str) -> None:
        """Fast-forward requests, and write the logs."""
        self.traffic.forward(count, stream)
        self.logs.write(with_metrics=True)

    def run_jobs(self) -> dict[str, str]:
        """Run the night's jobs, and return the error of each that failed."""
        return {name: error for name in self.case.application.jobs if (error := self.run_job(name))}

    def run_job(self, name: str) -> str:
        """Run a job while the traffic is paused, and return its error, if any."""
        job, began = self.case.application.jobs[name], time.monotonic()
        rows, error = self._run_sql(name, job) if job.sql else (None, self._run_shell(job))
        self.traffic.journal.add(
            JournalEntry(
                self.traffic.latest.tries,
                time.time(),
                name,
                token="",
                params={},
                status="failed" if error else "acknowledged",
                seconds=time.monotonic() - began,
                error=(error := error[:_SHOWN_CHARACTERS]),
                sent=as_sent(rows) if rows and job.sends else (),
            )
        )
        return error

    def remember(self, queries: Mapping[str, str]) -> None:
        """Keep the results of some queries, by name. Raise `CaseError` if one fails."""
        for name, sql in queries.items():
            try:
                with self.inspecting() as query:
                    self.remembered[name] = self.server.engine.services.save(query, name, sql.rstrip("; \n"))
            except SqlError as error:
                raise CaseError(f"{self.case.origins['remembered', name]}: {error}") from None

    @contextmanager
    def inspecting(self) -> Iterator[Query]:
        """Open a connection of the harness's for the case's own queries."""
        with self.server.database(self.server.engine.database) as query:
            for statement in self.server.engine.services.opening_sql:
                query(statement)
            yield query

    def _run_sql(self, name: str, job: NightlyJob) -> tuple[Table | None, str]:
        try:
            with self.server.session(job.account, name) as session:
                replies = [
                    session.run(
                        one.text,
                        timeout=_JOB_SECONDS,
                        patience=PATIENCE_SECONDS,
                        max_rows=MOST_SENT_ROWS * job.sends,
                    )
                    for one in self.server.split(job.sql or "")
                ]
        except SqlError as error:
            return None, str(error).partition("\n")[0]
        return next((reply.table for reply in reversed(replies) if reply.tables), None), ""

    def _run_shell(self, job: NightlyJob) -> str:
        done = self.server.shell(job.shell or "", timeout=_JOB_SECONDS)
        ending = "ran out of time" if done.status is None else f"exited with status {done.status}"
        last = itertools.islice(reversed(done.output.strip().splitlines()), 3)
        return "" if done.status == 0 else " ".join([f"{ending}:", *reversed(list(last))]).rstrip(":")
