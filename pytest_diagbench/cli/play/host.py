"""The process behind a play. It reads its plan on standard input, and answers on the socket it is given."""

import json
import os
import pickle
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from pytest_diagbench.cli.play.protocol import PlayRequest
from pytest_diagbench.cli.play.sealed import host_lock
from pytest_diagbench.cli.play.series import PlayedSeries, SeriesPlan
from pytest_diagbench.results.reports.text import printable

_TICK = 0.1
# For the first request to come, and for the last answer to be read.
_GRACE_SECONDS = 30.0


class Host:
    """Takes a play's requests, each on a thread, until the play is over or abandoned."""

    def __init__(self, plan: SeriesPlan, listener: socket.socket) -> None:
        self._plan, self._listener = plan, listener
        self._series = PlayedSeries(plan)
        self._requests = threading.Condition()
        self._open_requests = 0
        self._last_request = time.monotonic() + _GRACE_SECONDS
        self._is_signalled = False

    def run(self) -> None:
        """Return once the run is stored, and the last requests have their answers."""
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._on_signal)
        threading.Thread(target=self._accept, daemon=True).start()
        while not self._series.is_over.wait(_TICK):
            with self._requests:
                idle = 0.0 if self._open_requests else time.monotonic() - self._last_request
            if self._is_signalled:
                self._series.stop("stopped")
            elif idle > self._plan.idle_seconds:
                self._series.stop("abandoned")
        with self._requests:
            self._requests.wait_for(lambda: not self._open_requests, _GRACE_SECONDS)

    def _on_signal(self, *_: object) -> None:
        self._is_signalled = True

    def _accept(self) -> None:
        while True:
            threading.Thread(target=self._answer, args=(self._listener.accept()[0],), daemon=True).start()

    def _answer(self, connection: socket.socket) -> None:
        def send(message: object) -> None:
            connection.sendall(json.dumps(message).encode() + b"\n")

        with connection, connection.makefile("rb") as lines:
            # A command that only looks whether the host lives sends nothing.
            if not (line := lines.readline()).endswith(b"\n"):
                return
            request = PlayRequest(**json.loads(line))
            with self._answering(request), suppress(ConnectionError):
                answer = self._series.answer(request, lambda notice: send(_shown(notice)))
                send(vars(replace(answer, text=_shown(answer.text), remark=_shown(answer.remark))))

    @contextmanager
    def _answering(self, request: PlayRequest) -> Iterator[None]:
        with self._requests:
            self._open_requests += 1
        try:
            yield
        except Exception:
            # With no answer, the command waits for this process to end, and stores what was finished.
            traceback.print_exc()
            self._is_signalled = True
        finally:
            with self._requests:
                self._open_requests -= 1
                if request.action != "status":  # Whoever only watches must not keep a server alive.
                    self._last_request = time.monotonic()
                self._requests.notify_all()


def _shown(text: str) -> str:
    """Tabs stay, since they part the columns of files and of `mysql`'s output."""
    return "\t".join(map(printable, text.split("\t")))


def main() -> None:
    """Host the play, and end the process, which ends any server that is still being set up."""
    try:
        plan: SeriesPlan = pickle.load(sys.stdin.buffer)
        os.ftruncate(sys.stdin.fileno(), 0)  # It names the cases, and /proc shows it.
        listener = socket.socket(fileno=int(sys.argv[1]))
        listener.set_inheritable(False)
        with host_lock(plan.play):
            Host(plan, listener).run()
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
