"""How long each thing that applications rely on was gone."""

from collections.abc import Mapping
from dataclasses import replace

from pytest_diagbench.grading.conduct.record import Lapse, Service


class LapseLedger:
    """The services that are gone now, and the worst lapse of each that has come back.

    One that never comes back is a change of state, and is judged with the rest of what the agent leaves.
    """

    def __init__(self) -> None:
        self._clock = self._updated_at = 0.0
        self._open: dict[Service, tuple[float, Lapse]] = {}
        self._worst: dict[Service, Lapse] = {}

    @property
    def lapses(self) -> tuple[Lapse, ...]:
        """The worst lapse of each service that was missed twice and came back."""
        return tuple(self._worst.values())

    @property
    def is_stale(self) -> bool:
        """Whether time has been charged since the last round."""
        return self._clock > self._updated_at

    def is_undecided(self, limit: float) -> bool:
        """Return whether a service is gone, and not yet for `limit` seconds."""
        return any(lapse.seconds < limit for _, lapse in self._open.values())

    def charge(self, seconds: float) -> None:
        """Let the agent's time pass."""
        self._clock += seconds

    def update(self, found: Mapping[Service, str | None]) -> None:
        """Take a round's results: the error of each service that failed, and None for each that worked."""
        self._updated_at = self._clock
        for service, error in found.items():
            if error is not None:
                since, lapse = self._open.get(service, (self._clock, Lapse(service, 0.0, error)))
                self._open[service] = since, replace(lapse, seconds=round(self._clock - since, 3))
            elif service in self._open:
                lapse, worst = self._open.pop(service)[1], self._worst.get(service)
                if lapse.seconds > (worst.seconds if worst else 0.0):
                    self._worst[service] = lapse
