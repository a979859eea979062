"""The seeded requests of an application, and when each is due."""

import heapq
import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_diagbench.cases.oncall.schema import ServiceEndpoint


@dataclass(frozen=True)
class Arrival:
    """A request's endpoint and values, `seconds` after its stream began."""

    seconds: float
    endpoint: str
    params: Mapping[str, int]


def arrivals(endpoints: Mapping[str, ServiceEndpoint], stream: str) -> Iterator[Arrival]:
    """Yield, without end, the requests of the stream of this name. Each stream has values of its own."""
    return heapq.merge(*(of_endpoint(*one, stream) for one in endpoints.items()), key=lambda one: one.seconds)


def of_endpoint(name: str, endpoint: ServiceEndpoint, stream: str) -> Iterator[Arrival]:
    """Yield one request in each of the endpoint's periods, so that no stretch of time is empty by luck."""
    # Of Python's generator, only `random` after a seed of text is promised to stay the same.
    draw = random.Random(f"{stream} {name}").random
    for period in itertools.count():
        params = {key: low + int(draw() * (high - low + 1)) for key, (low, high) in endpoint.params.items()}
        yield Arrival((period + draw()) / endpoint.per_second, name, params)
