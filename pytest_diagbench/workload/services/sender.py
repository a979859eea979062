"""Sending an application's requests: on schedule, fast-forwarded, or a few at the harness's word."""

import hashlib
import itertools
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pytest_diagbench.cases.oncall.requests import bound
from pytest_diagbench.cases.oncall.schema import Application
from pytest_diagbench.cases.sql import Dialect, split
from pytest_diagbench.engines.connection import Connection
from pytest_diagbench.servers.session import Watcher
from pytest_diagbench.workload.services.arrivals import Arrival, arrivals, of_endpoint
from pytest_diagbench.workload.services.client import RequestEnd, ServiceClient
from pytest_diagbench.workload.services.journal import JournalEntry, RequestJournal, Status, as_sent

LIVE = "live"
"""The stream that runs on schedule."""
_SHORT_PATIENCE = 0.2
_LOOK_SECONDS = 0.1
_STALE_SECONDS = 30.0
_TRY_BLOCKED_EVERY = 200


@dataclass(frozen=True)
class _Request:
    arrival: Arrival
    token: str
    due: float
    is_awaited: bool = False
    first: RequestEnd | None = None
    """How its first try ended, once that has failed."""


class Sender:
    """An application's services, each with a thread for live traffic. One thread gives it orders.

    A live request that fails is tried again a stall limit later by the agent's clock, which the harness
    moves. So what fails twice doesn't depend on how long a model thinks.
    """

    def __init__(
        self,
        application: Application,
        dialect: Dialect,
        connect: Callable[[str], Connection],
        watcher: Watcher,
        journal: RequestJournal,
    ) -> None:
        def texts(sql: str) -> list[str]:
            return [statement.text for statement in split(sql, dialect)]

        self._endpoints, self._limit = application.endpoints, application.stall_limit
        self._watcher, self._journal = watcher, journal
        self._statements = {name: texts(one.sql) for name, one in self._endpoints.items()}
        self._service_of = {name: service for service, some in application.services.items() for name in some}
        self._clients = {
            name: ServiceClient(partial(connect, name), texts(application.on_connect.get(name, "")))
            for name in application.services
        }
        self._streams: dict[object, Iterator[Arrival]] = {}
        self._tokens = itertools.count()
        self._changed = threading.Condition()
        self._queues: dict[str, deque[_Request]] = {name: deque() for name in application.services}
        self._work = {name: threading.Semaphore(0) for name in application.services}
        self._to_retry: deque[tuple[float, _Request]] = deque()
        self._failing: dict[str, tuple[bool, str]] = {}
        self._stumbled: set[str] = set()
        self._clock, self._tries, self._busy, self._awaited = 0.0, 0, 0, 0
        self._scheduler: threading.Thread | None = None
        self._pausing = threading.Event()
        threading.Thread(target=self._keep_watch, daemon=True).start()
        for name in self._queues:
            threading.Thread(target=self._serve, args=(name,), daemon=True).start()

    def report(self, *, reset: bool) -> Mapping[str, object]:
        """Return the fields of a `TrafficReport`. With `reset`, the next has only what fails after now."""
        with self._changed:
            found = {"tries": self._tries, "failing": dict(self._failing), "stumbled": sorted(self._stumbled)}
            if reset:
                self._failing.clear()
            return found | {"is_retrying": bool(self._to_retry)}

    def forward(self, count: int, stream: str, left_out: Sequence[str] = ()) -> None:
        """Send the next requests of a stream with no pause, but for those to the endpoints `left_out`."""
        kept = {name: one for name, one in self._endpoints.items() if not one.live_only}
        if kept:
            source = self._streams.setdefault(("forward", stream), arrivals(kept, stream))
            self._send_in_turn(one for one in itertools.islice(source, count) if one.endpoint not in left_out)

    def sample(self, endpoints: Sequence[str], count: int, stream: str) -> None:
        """Send the first requests that a stream has for some endpoints, whose values are always the same."""
        for name in endpoints:
            self._send_in_turn(itertools.islice(of_endpoint(name, self._endpoints[name], stream), count))

    def send(self, endpoint: str, requests: Sequence[Mapping[str, int]], then: str) -> None:
        """Send requests with the given values, and `then` a statement on the same connection, if any."""
        self._send_in_turn(Arrival(0, endpoint, params) for params in requests)
        if then:
            self._clients[self._service_of[endpoint]].send([then], keep_rows=False)

    def start(self) -> None:
        """Send requests on schedule, from where that was paused."""
        if self._scheduler is None:
            self._pausing.clear()
            self._scheduler = threading.Thread(target=self._schedule, daemon=True)
            self._scheduler.start()

    def pause(self) -> None:
        """Stop the schedule, withdraw what hasn't been sent, and wait for the rest."""
        self._pausing.set()
        if self._scheduler:
            self._scheduler.join()
        with self._changed:
            self._scheduler = None
            for queue in self._queues.values():
                self._to_retry.extendleft((self._clock, one) for one in queue if one.first)
                queue.clear()
            self._changed.wait_for(lambda: not self._busy)

    def round(self) -> None:
        """Send one request to each endpoint, ahead of any backlog, and wait for them."""
        streams = (
            self._streams.setdefault(name, of_endpoint(name, one, "rounds"))
            for name, one in self._endpoints.items()
        )
        self._stumbled = set()
        self._await([self._request(next(stream), time.monotonic()) for stream in streams])

    def advance(self, seconds: float, *, wait: bool) -> None:
        """Move the agent's clock, and try again what is then due. With no end of `seconds`, that is all."""
        with self._changed:
            now, due = self._clock + seconds, []
            self._clock = now if math.isfinite(now) else self._clock
            while self._to_retry and self._to_retry[0][0] <= now:
                due.append(replace(self._to_retry.popleft()[1], due=time.monotonic()))
        if wait:
            self._await(due)
        for request in () if wait else due:
            self._enqueue(request)

    def _request(self, arrival: Arrival, due: float) -> _Request:
        token = hashlib.blake2b(b"%d" % next(self._tokens), digest_size=10).hexdigest()
        return _Request(arrival, token, due)

    def _send_in_turn(self, some: Iterable[Arrival]) -> None:
        """An endpoint that is blocked again and again is tried only now and then, as each try takes time."""
        self.pause()  # Second tries may still be using the connections.
        waits: Counter[str] = Counter()
        latest: dict[str, RequestEnd] = {}
        for arrival in some:
            name, request = arrival.endpoint, self._request(arrival, time.monotonic())
            is_blocked = waits[name] % _TRY_BLOCKED_EVERY > 1
            tried = self._send(request, latest[name] if is_blocked else None)
            if tried.ending in ("error", "waited"):
                tried = self._send(replace(request, first=tried), tried if tried.ending == "waited" else None)
            waits[name], latest[name] = (waits[name] + 1) * (tried.ending == "waited"), tried

    def _send(self, request: _Request, foregone: RequestEnd | None = None) -> RequestEnd:
        """Make one try, unless its end is `foregone`, and write it down."""
        name, params = request.arrival.endpoint, request.arrival.params
        with self._changed:
            number = self._tries = self._tries + 1
        began, sends = time.monotonic(), self._endpoints[name].sends
        statements = [bound(one, params, request.token) for one in self._statements[name]]
        tried = foregone or self._clients[self._service_of[name]].send(statements, keep_rows=sends)
        status: Status = "failed" if request.first else "retried"
        if tried.ending in ("committed", "unknown"):
            status = "acknowledged" if tried.ending == "committed" else "unknown"
        seconds, late = (round(moment - request.due, 4) for moment in (time.monotonic(), began))
        sent = as_sent(tried.rows) if sends and tried.rows else ()
        entry = JournalEntry(
            number, time.time(), name, request.token, params, status, seconds, late, tried.error, sent
        )
        self._journal.add(entry)
        with self._changed:
            if status == "retried" and request.is_awaited:
                self._stumbled.add(name)
            if status == "failed" and request.first:
                found = request.first.ending == tried.ending == "error", tried.error
                self._failing[name] = max(self._failing.get(name, found), found, key=lambda one: one[0])
        return tried

    def _schedule(self) -> None:
        source, began = self._streams.setdefault(LIVE, arrivals(self._endpoints, LIVE)), None
        for arrival in source:
            began = time.monotonic() - arrival.seconds if began is None else began
            if self._pausing.wait(max(began + arrival.seconds - time.monotonic(), 0)):
                return
            self._enqueue(self._request(arrival, began + arrival.seconds))

    def _enqueue(self, request: _Request) -> None:
        service = self._service_of[request.arrival.endpoint]
        with self._changed:
            queue = self._queues[service]
            queue.insert(sum(one.is_awaited for one in queue) if request.is_awaited else len(queue), request)
            self._awaited += request.is_awaited
        self._work[service].release()

    def _await(self, requests: Sequence[_Request]) -> None:
        """Of an endpoint's requests only the first goes ahead, since a long think may have left thousands."""
        seen: set[str] = set()
        for request in requests:
            self._enqueue(replace(request, is_awaited=request.arrival.endpoint not in seen))
            seen.add(request.arrival.endpoint)
        with self._changed:
            self._changed.wait_for(lambda: not self._awaited)

    def _serve(self, service: str) -> None:
        while self._work[service].acquire():
            with self._changed:
                if not self._queues[service]:
                    continue
                request, clock = self._queues[service].popleft(), self._clock
                self._busy += 1
            is_stale = not request.is_awaited and time.monotonic() - request.due > _STALE_SECONDS
            tried = self._send(
                request, RequestEnd("waited", "gave up in the service's queue") if is_stale else None
            )
            with self._changed:
                if tried.ending in ("error", "waited") and not request.first:
                    again = replace(request, is_awaited=False, first=tried)
                    self._to_retry.append((clock + self._limit, again))
                self._busy -= 1
                self._awaited -= request.is_awaited
                self._changed.notify_all()

    def _keep_watch(self) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            is_hurried = self._awaited or self._pausing.is_set() or self._scheduler is None
            for client in self._clients.values():
                client.give_up_if_stuck(self._watcher, _SHORT_PATIENCE if is_hurried else self._limit)
