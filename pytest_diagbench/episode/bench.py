"""What episodes share: a backend, its templates and the cached baselines."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.fingerprint import fingerprint
from pytest_diagbench.cache.store import Cache, content_hash
from pytest_diagbench.cases.case import Case, Fix
from pytest_diagbench.cases.dates import day_of
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.episode.baseline import measure_baseline, measure_fix
from pytest_diagbench.episode.oncall.baseline import measure_outage
from pytest_diagbench.errors import CaseError
from pytest_diagbench.grading.state import Baseline, State
from pytest_diagbench.progress import Progress, Routine, silent
from pytest_diagbench.servers.host_lock import hold_host
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.spares import Spare
from pytest_diagbench.servers.templates import Templates

_BASELINE = TypeAdapter(Baseline)
_STATE = TypeAdapter(State)


class Bench:
    """A source of fresh servers and cached baselines, safe to use from several threads.

    Given a function for a backend, it calls that at the first need.
    """

    def __init__(
        self, backend: Backend | Callable[[], Backend], cache: Cache, progress: Progress = silent
    ) -> None:
        self.cache = cache
        self.progress = progress
        self._backend = backend
        self._choosing = threading.Lock()
        self._next: Spare | None = None

    @property
    def backend(self) -> Backend:
        """The backend that runs the servers."""
        with self._choosing:
            if callable(self._backend):
                self._backend = self._backend()
            return self._backend

    @property
    def has_chosen(self) -> bool:
        """Whether `backend` can be read without probing one."""
        return not callable(self._backend)

    @cached_property
    def templates(self) -> Templates:
        """The cached data directories that servers are cloned from."""
        return Templates(self.backend, self.cache, self.progress)

    @contextmanager
    def server(self, case: Case) -> Iterator[Server]:
        """Start a fresh, healthy server with the case's data."""
        with self.host(case), self.templates.server(case) as server, ExitStack() as stack:
            if case.spec.is_timed:
                server.twin = stack.enter_context(self.templates.server(case))
            yield server

    def expect(self, case: Case | None) -> Spare | None:
        """Begin a spare server for the next episode's case, in place of the one that was last expected."""
        if self._next:
            self.templates.spares.drop(self._next)
        self._next = self.templates.spare(case) if case else None
        return self._next

    def has_baseline(self, case: Case) -> bool:
        """Return whether the cache holds the case's template and baseline, without reading either."""
        template = self.templates.path(case)
        return template.exists() and (self.cache.root / _baseline_name(self._key(case, template))).exists()

    def host(self, case: Case) -> AbstractContextManager[None]:
        """Hold the host's lock: alone for a case that is measured in time, and otherwise shared."""
        return hold_host(self.cache, self.progress, alone=case.spec.is_timed)

    def baseline(self, case: Case) -> Baseline:
        """Return the case's baseline, measuring it if the cache has none."""
        with self.host(case):
            return self._baseline(case)

    def listed_fixes(self, case: Case, baseline: Baseline) -> tuple[State, ...]:
        """Return what each fix but the reference leaves, measuring those that the cache lacks."""
        states = []
        with self.host(case):
            for fix in case.fixes[1:]:
                # One that doesn't run excuses nothing, and `diagbench check` reports it.
                with suppress(CaseError):
                    states.append(self._after(case, fix, baseline))
        return tuple(states)

    def cached(self, case: Case, what: object, build: Callable[[Path], None], *, again: bool = False) -> Path:
        """Return a file about the case, which `build` writes once. It lasts as long as the baseline does."""
        with self.host(case):
            name = f"baselines/{content_hash(self._key(case), what)}.txt"
            if again:
                (self.cache.root / name).unlink(missing_ok=True)
            return self.cache.file(name, build)

    def _after(self, case: Case, fix: Fix, baseline: Baseline) -> State:
        def build(path: Path) -> None:
            self.progress(Routine(f"measuring what fixes/{fix.name} of {case.name} leaves (once)"))
            path.write_bytes(_STATE.dump_json(measure_fix(self.templates, case, fix, baseline.relations)))

        key = content_hash(self._key(case), fix.is_sql, fix.source.text)
        return _STATE.validate_json(self.cache.file(_baseline_name(key), build).read_bytes())

    def _baseline(self, case: Case) -> Baseline:
        def build(path: Path) -> None:
            self.progress(Routine(f"measuring the baseline of {case.name} (once)"))
            if isinstance(case, Outage):
                path.write_bytes(_BASELINE.dump_json(measure_outage(self.templates, case)))
            else:
                path.write_bytes(_BASELINE.dump_json(measure_baseline(self.templates, case)))

        return _BASELINE.validate_json(self.cache.file(_baseline_name(self._key(case)), build).read_bytes())

    def _key(self, case: Case, template: Path | None = None) -> str:
        # A template that was built again may hold other data, if its set-up isn't deterministic.
        template = template or self.templates.template(case)
        return content_hash(
            case.digest,
            day_of(case),
            template.name,
            template.stat().st_mtime_ns,
            self.backend.name,
            fingerprint(self.cache),
        )


def _baseline_name(key: str) -> str:
    return f"baselines/{key}.json"
