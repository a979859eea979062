"""Picking a shift's parts from a pool of outages, by a seed."""

import itertools
from collections.abc import Callable, Sequence

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import Application, ShiftPart, ShiftSpec
from pytest_diagbench.cases.oncall.shifts.compatibility import Traits
from pytest_diagbench.cases.oncall.shifts.shift import shuffled
from pytest_diagbench.cases.schema import OUTAGE_FORMAT
from pytest_diagbench.errors import UsageError

LAST_ARRIVAL = 20
_MOST_CLASHES_SHOWN = 10


def pick_shift(application: Application, pool: Sequence[Outage], size: int, seed: int) -> ShiftSpec:
    """Return a shift of `size` of one application's outages. Raise `UsageError` if too few fit together."""
    name = pool[0].outage.application
    draw = f"{name} {size} {seed}"
    chosen = _compatible({one.name: Traits(one) for one in pool}, size, draw)
    outages = [one.outage for one in chosen]
    able = [one.outage.name for one in chosen if not one.why_not_late(application, outages)]
    last = min(LAST_ARRIVAL, max(one.outage.limits.steps for one in outages))
    steps = sorted(map(int, shuffled(map(str, range(2, last + 1)), draw)[: round(size / 3)]))
    late = dict(zip(shuffled(able, f"{draw} late"), steps, strict=False))
    early = sorted((one for one in chosen if one.outage.name not in late), key=lambda one: one.turn)
    return ShiftSpec(
        format=OUTAGE_FORMAT,
        application=name,
        seed=seed,
        parts=tuple(ShiftPart(outage=n, step=late.get(n)) for n in (*(e.outage.name for e in early), *late)),
        harmless_changes=tuple(shuffled(application.harmless_changes, draw)[: size + 1]),
    )


def _compatible(pool: dict[str, Traits], size: int, draw: str) -> list[Traits]:
    pairs = itertools.combinations(sorted(pool), 2)
    clashes = {(a, b): clash for a, b in pairs if (clash := pool[a].clash_with(pool[b]))}
    found = _first_set(shuffled(pool, draw), size, lambda a, b: (min(a, b), max(a, b)) not in clashes)
    if found is not None:
        return [pool[name] for name in found]
    if size > len(pool):
        raise UsageError(f"a shift of size {size} needs as many outages, and there are only {len(pool)}")
    lines = [f"  {a} and {b}: {clash}" for (a, b), clash in clashes.items()]
    more = [f"  and {len(lines) - _MOST_CLASHES_SHOWN} more pairs"] * (len(lines) > _MOST_CLASHES_SHOWN)
    lead = f"no {size} of the {len(pool)} outages can share a shift; choose a smaller size. These clash:"
    raise UsageError("\n".join([lead, *lines[:_MOST_CLASHES_SHOWN], *more]))


def _first_set(names: Sequence[str], size: int, fit: Callable[[str, str], bool]) -> list[str] | None:
    """The earliest `size` names of which every two fit."""
    if not size:
        return []
    for index, name in enumerate(names[: max(len(names) - size + 1, 0)]):
        rest = _first_set([other for other in names[index + 1 :] if fit(name, other)], size - 1, fit)
        if rest is not None:
            return [name, *rest]
    return None
