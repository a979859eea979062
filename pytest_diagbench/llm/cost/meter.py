"""The one account of a run's spending, which the controller keeps and every worker reports to."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple


class CostStatus(NamedTuple):
    """Whether the run may go on. Both fields are None while it may."""

    capped: str | None = None
    """Why no more may be spent."""
    stopped: str | None = None
    """Why no further episode may begin."""


ReportCost = Callable[[float | None, str | None], CostStatus]
"""Takes dollars that were just spent (None for an unknown amount) and a reason to stop the run."""


class CostMeter:
    """The run's total spending, held against its cap. Any thread may report to it."""

    def __init__(self, cap: float | None) -> None:
        self._cap = cap
        self._lock = threading.Lock()
        self._spent = 0.0
        self.status = CostStatus()

    def report(self, dollars: float | None, stop: str | None = None) -> CostStatus:
        """Add `dollars` (None if unknown), note a reason to `stop` the run, and return the new status."""
        with self._lock:
            self._spent += dollars or 0
            capped, stopped = self.status
            if self._cap is not None and dollars is None:
                capped = capped or f"--diag-max-cost={self._cap:g} can't be held, since a cost is unknown"
            if self._cap is not None and self._spent >= self._cap:
                capped = capped or f"--diag-max-cost={self._cap:g} is spent"
            self.status = CostStatus(capped, stopped or stop)
            return self.status

    def serve(self, channel: Any) -> Any:
        """Answer the `RemoteCostMeter` at the other end of an execnet channel, and return the channel."""

        def answer(message: tuple[float | None, str | None]) -> None:
            status = self.report(*message)
            try:
                channel.send(tuple(status))
            except OSError:
                return  # The worker has died, which xdist reports.

        channel.setcallback(answer)
        return channel


class RemoteCostMeter:
    """An xdist worker's link to the controller's `CostMeter`."""

    def __init__(self, channel: Any) -> None:
        self._channel = channel
        self._lock = threading.Lock()

    def report(self, dollars: float | None, stop: str | None = None) -> CostStatus:
        """Call the controller's `CostMeter.report`. If the controller is gone, the run is over."""
        with self._lock:
            try:
                self._channel.send((dollars, stop))
                return CostStatus(*self._channel.receive())
            except (OSError, EOFError):
                # Nothing that this worker goes on to pay for could be stored.
                return CostStatus("the controller is gone", "the controller is gone")
