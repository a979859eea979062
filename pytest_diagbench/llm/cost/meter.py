"""The one account of a run's spending, which the controller keeps and every worker reports to."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple


class Standing(NamedTuple):
    capped: str | None = None
    """Why no more may be spent."""
    stopped: str | None = None
    """Why no further episode may begin."""


Report = Callable[[float | None, str | None], Standing]
"""Takes dollars that were just spent (None for an unknown amount) and a reason to stop the run."""


class Till:
    def __init__(self, cap: float | None) -> None:
        self._cap = cap
        self._lock = threading.Lock()
        self._spent = 0.0
        self.standing = Standing()

    def report(self, dollars: float | None, stop: str | None = None) -> Standing:
        with self._lock:
            self._spent += dollars or 0
            capped, stopped = self.standing
            if self._cap is not None and dollars is None:
                capped = capped or f"--diag-max-cost={self._cap:g} can't be held, since a cost is unknown"
            if self._cap is not None and self._spent >= self._cap:
                capped = capped or f"--diag-max-cost={self._cap:g} is spent"
            self.standing = Standing(capped, stopped or stop)
            return self.standing

    def serve(self, channel: Any) -> Any:
        """Answer the `RemoteTill` at the other end of an execnet channel, and return the channel."""

        def answer(message: tuple[float | None, str | None]) -> None:
            standing = self.report(*message)
            try:
                channel.send(tuple(standing))
            except OSError:
                return  # The worker has died, which xdist reports.

        channel.setcallback(answer)
        return channel


class RemoteTill:
    def __init__(self, channel: Any) -> None:
        self._channel = channel
        self._lock = threading.Lock()

    def report(self, dollars: float | None, stop: str | None = None) -> Standing:
        with self._lock:
            try:
                self._channel.send((dollars, stop))
                return Standing(*self._channel.receive())
            except (OSError, EOFError):
                # Nothing that this worker goes on to pay for could be stored.
                return Standing("the controller is gone", "the controller is gone")
