"""Measuring what a repair uses of the disk and the log, apart from what the traffic does."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.servers.server import Server

METERED = ("disk", "log")


def read_usage(server: Server, names: Collection[str]) -> dict[str, float]:
    """Return the bytes behind some budgets, as far as they can be read now."""
    support, found = server.engine.services, {}
    with suppress(SqlError, IndexError, ValueError):
        if "disk" in names:
            found["disk"] = 1024.0 * int(server.output(support.data_size_script).split()[0])
        if "log" in names:
            found["log"] = float(str(server.quick_query(support.log_position_sql).rows[0][-1]))
    return found


class UsageMeter:
    """The growth of the data and the log while the agent is at work, less `usual` for each request meanwhile.

    What they grow by while a model thinks is left out, so that it can't depend on how long that takes.
    """

    def __init__(self, server: Server, names: Collection[str], usual: Mapping[str, float]) -> None:
        self._server, self._names, self._usual = server, names, usual
        self._last, self._requests = read_usage(server, names), 0
        self._levels = dict.fromkeys(names, 0.0)
        self._peaks = dict.fromkeys(names, 0.0)

    @property
    def used(self) -> dict[str, float]:
        """The disk's peak, and the log's total."""
        return {name: max((self._peaks if name == "disk" else self._levels)[name], 0) for name in self._names}

    @property
    def growth(self) -> float:
        """What the disk holds more now, which is negative if space was won."""
        return self._levels["disk"]

    def look(self, requests: int, *, is_agents: bool) -> None:
        """Read the server, after so many `requests` in all. `is_agents` is whether the agent was at work."""
        now = read_usage(self._server, self._names)
        for name in now.keys() & self._last.keys() if is_agents else ():
            self._levels[name] += (
                now[name] - self._last[name] - self._usual[name] * (requests - self._requests)
            )
            self._peaks[name] = max(self._peaks[name], self._levels[name])
        self._last, self._requests = now, requests
