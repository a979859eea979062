"""The harness's end of the process that sends an application's traffic."""

import json
import math
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import astuple, dataclass
from typing import Any

from pytest_diagbench.cases.oncall.schema import Application
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.services.journal import RequestJournal

_LAUNCH = f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.program import main; main()"
_LAST_WORDS = 2000


@dataclass(frozen=True)
class TrafficReport:
    """How the traffic stands."""

    tries: int
    failing: Mapping[str, tuple[bool, str]]
    """By endpoint, for a request that failed twice: whether both were errors and not waits, and the last."""
    stumbled: Sequence[str]
    """The endpoints whose request failed in the latest round."""
    is_retrying: bool


class TrafficProcess:
    """A `Sender` in a child process: outside the agent's box, and free of the harness's own threads.

    Any order raises `HarnessError` once that process has died.
    """

    def __init__(self, server: Server, application: Application) -> None:
        self._server = server
        self._sessions: dict[str, int] = {}
        self._reports: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._ordering, self._writing = threading.Lock(), threading.Lock()
        self._failure = ""
        self._started, self._connecting = ExitStack(), ExitStack()
        self.journal = RequestJournal()
        self._started.callback(self.journal.close)
        self._errors = self._started.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _LAUNCH, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            pass_fds=[self.journal.descriptor],
            start_new_session=True,  # Ctrl-C is for the harness, which then ends it.
        )
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()
        terms = application.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"jobs"})
        self._tell(
            {"application": terms, "database": server.engine.database, "journal": self.journal.descriptor}
        )
        self.latest = TrafficReport(0, {}, (), is_retrying=False)

    @property
    def pid(self) -> int:
        """The process's id."""
        return self._process.pid

    @property
    def sessions(self) -> set[int]:
        """The ids of the services' connections."""
        return set(self._sessions.copy().values())

    def forward(self, count: int, stream: str, left_out: Sequence[str] = ()) -> None:
        """Fast-forward requests, but for those to the endpoints `left_out`, while the traffic is paused."""
        self._order("forward", count=count, stream=stream, left_out=list(left_out))

    def send(self, endpoint: str, requests: Sequence[Mapping[str, int]], then: str = "") -> None:
        """Send requests with the given values, and `then` a statement, while the traffic is paused."""
        self._order("send", endpoint=endpoint, requests=list(requests), then=then)

    def sample(self, endpoints: Sequence[str], count: int, stream: str) -> TrafficReport:
        """Send `count` requests to each of some endpoints, while the traffic is paused."""
        return self._order("sample", endpoints=list(endpoints), count=count, stream=stream)

    def start(self) -> None:
        """Send requests on schedule."""
        self._order("start")

    def pause(self) -> None:
        """Stop that, and wait until no request is under way."""
        self._order("pause")

    def round(self) -> TrafficReport:
        """Send one request to each endpoint, and wait for them."""
        return self._order("round")

    def advance(self, seconds: float, *, wait: bool) -> None:
        """Move the agent's clock, by which failed requests are tried again."""
        self._order("advance", seconds=seconds, wait=wait)

    def retry_all(self) -> None:
        """Give every request that has failed once its second try now."""
        self.advance(math.inf, wait=True)

    def take_failures(self) -> Mapping[str, tuple[bool, str]]:
        """Return `TrafficReport.failing`, and begin it anew."""
        return self._order("").failing

    def close(self) -> None:
        """End the process, and discard the journal."""
        self._process.kill()
        self._reader.join()
        with suppress(OSError):
            self._process.__exit__(None, None, None)
        self._connecting.close()
        self._started.close()

    def _order(self, do: str, **arguments: object) -> TrafficReport:
        with self._ordering:
            self._tell({"do": do, "arguments": arguments})
            if (report := self._reports.get()) is None:
                self._reports.put(None)
                self._errors.seek(0)
                words = self._failure or self._errors.read()[-_LAST_WORDS:].decode(errors="replace").strip()
                ending = f"the process that sends the traffic ended with status {self._process.wait()}"
                raise HarnessError(f"{ending}\n{words}".strip())
            self.latest = TrafficReport(**report)
            return self.latest

    def _tell(self, message: object) -> None:
        assert self._process.stdin
        with self._writing, suppress(OSError):  # The reader finds that it has ended.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            for message in map(json.loads, self._process.stdout):
                if "report" in message:
                    self._reports.put(message["report"])
                else:
                    self._tell({"answer": self._answer(*message["question"])})
        except Exception as error:
            self._failure = str(error)
            self._process.kill()
        finally:
            self._reports.put(None)

    def _answer(self, question: str, *about: Any) -> object:
        if question == "address":
            try:
                return astuple(self._connecting.enter_context(self._server.endpoint()))
            except ConnectionRefusedError as error:
                return str(error)
        if question == "connected":
            self._connecting.close()
            service, session = about
            self._sessions[service] = -1 if session is None else session
        elif question == "cancel":
            self._server.cancel(*about)
        return self._server.waiting_for(*about) if question == "waiting_for" else None
