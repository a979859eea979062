"""The seeded requests of an application, and when each is due."""

import heapq
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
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


def values_for(name: str, endpoint: ServiceEndpoint, stream: str, count: int) -> list[Mapping[str, int]]:
    """Return the values of a stream's first requests to an endpoint."""
    return [one.params for one in itertools.islice(of_endpoint(name, endpoint, stream), count)]


def with_outliers(
    requests: Sequence[Mapping[str, int]], endpoint: ServiceEndpoint
) -> list[Mapping[str, int]]:
    """Move one value of every fourth request outside its range, in turn below it and above it."""
    moved, keys = list(requests), list(endpoint.params)
    for turn, at in enumerate(range(3, len(moved), 4) if keys else ()):
        key = keys[turn // 2 % len(keys)]
        low, high = endpoint.params[key]
        width = high - low + 1
        # A range that has no negative numbers, or no zero, may have its reasons.
        least, most = endpoint.unseen.get(
            key, (max(low - width, min(low, 1)) if low >= 0 else low - width, high + width)
        )
        sides = [side for side in (range(least, low), range(high + 1, most + 1)) if side]
        if sides:
            side = sides[turn % len(sides)]
            moved[at] = {**moved[at], key: side[(moved[at][key] - low) * len(side) // width]}
    return moved


def of_endpoint(name: str, endpoint: ServiceEndpoint, stream: str) -> Iterator[Arrival]:
    """Yield one request in each of the endpoint's periods, so that no stretch of time is empty by luck."""
    # Of Python's generator, only `random` after a seed of text is promised to stay the same.
    draw = random.Random(f"{stream} {name}").random
    for period in itertools.count():
        params = {key: low + int(draw() * (high - low + 1)) for key, (low, high) in endpoint.params.items()}
        yield Arrival((period + draw()) / endpoint.per_second, name, params)
