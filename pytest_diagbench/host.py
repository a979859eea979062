"""How many cores and how much memory this process may use."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

EPISODE_BYTES = 2 << 30
"""What is allowed for an episode, with its worker and the several servers of MySQL that grading starts."""

_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
# By the controller's name in `_OWN_GROUPS`: its folder, and its files of the limit and of the use.
_MEMORY_FILES = {
    "": ("", "memory.max", "memory.current"),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
}


def cores() -> int:
    """Return the number of processors that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    """Return the bytes that are free or can be freed, within a container's limit if there is one."""
    room = [psutil.virtual_memory().available]
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text(encoding="utf-8").splitlines():
            _, controller, path = line.split(":", 2)
            if controller in _MEMORY_FILES:
                top, limit, used = _MEMORY_FILES[controller]
                for group in (Path(path), *Path(path).parents):
                    with suppress(OSError, ValueError):  # No such group here, or its limit is "max".
                        room.append(_room_in(_GROUPS / top / group.relative_to("/"), limit, used))
    return min(room)


def episodes_that_fit(wanted: int) -> int:
    """Return how many of `wanted` episodes the memory holds at once, and at least one."""
    return max(1, min(wanted, available_memory() // EPISODE_BYTES))


def _room_in(group: Path, limit: str, used: str) -> int:
    figures = dict(line.split() for line in (group / "memory.stat").read_bytes().splitlines())
    cached = sum(
        int(figures.get(b"total_" + name, figures.get(name, 0)))
        for name in (b"active_file", b"inactive_file")
    )
    return int((group / limit).read_bytes()) - int((group / used).read_bytes()) + cached
