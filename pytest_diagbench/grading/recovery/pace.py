"""Whether a repaired workload is far slower than a sound one, in a way that its counted work doesn't show."""

import math

from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.workload.script import run_pass

SLOWDOWN = 10.0
FLOOR_SECONDS = 0.5
_ROUNDS = 3


def is_far_slower(seconds: float, healthy: float) -> bool:
    """Return whether a time is beyond anything that noise or another good plan would explain."""
    return seconds > SLOWDOWN * healthy + FLOOR_SECONDS


def compare_pace(control: Side, candidate: Side) -> str | None:
    """Time both in turns, so that a busy host slows both. Say how the candidate falls behind, if it does."""
    fastest = [math.inf, math.inf]
    for _ in range(_ROUNDS):
        for place, side in enumerate((control, candidate)):
            fastest[place] = min(fastest[place], sum(run_pass(side.server, side.workload).seconds.values()))
        if not is_far_slower(fastest[1], fastest[0]):
            return None
    return f"the workload takes {fastest[1]:.2f} s, where a sound server takes {fastest[0]:.2f} s"
