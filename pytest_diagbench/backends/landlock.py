"""Linux's Landlock, by which a process with no privileges keeps itself from files and TCP.

The supervisor runs this file, so it imports nothing of the package.
"""

import ctypes
import os
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION, _PATH_BENEATH, _SET_NO_NEW_PRIVS = 1, 1, 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_TCP = 0b11
# The first version forbids every move between folders, which a server needs.
_RIGHTS_BY_VERSION = {2: (1 << 14) - 1, 3: (1 << 15) - 1}
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64", "/sys/devices/system", "/dev/urandom", "/dev/random"),
    *("/etc/ld.so.cache", "/etc/nsswitch.conf", "/etc/passwd", "/etc/group", "/etc/localtime"),
    *("/proc/cpuinfo", "/proc/meminfo"),
)


def make_ruleset(own: str, programs: Iterable[str]) -> int | None:
    """Return rules that allow all in the folder `own`, and only reading the system and `programs`.

    Returns None if the kernel has no Landlock.
    """
    version = _call(_CREATE_RULESET, None, 0, _GET_VERSION)
    if version < min(_RIGHTS_BY_VERSION):
        return None
    everything = _RIGHTS_BY_VERSION[min(version, max(_RIGHTS_BY_VERSION))]
    handled = struct.pack("QQ", everything, _TCP if version >= 4 else 0)
    ruleset = _checked(_call(_CREATE_RULESET, handled, len(handled), 0))
    allowed = dict.fromkeys((*_SYSTEM, *programs), _EXECUTE | _READ_FILE | _READ_DIR)
    allowed |= {own: everything, os.devnull: everything & (_READ_FILE | _WRITE_FILE | _TRUNCATE)}
    for path, rights in allowed.items():
        with suppress(FileNotFoundError, PermissionError):
            handle = os.open(path, os.O_PATH)
            try:
                rule = struct.pack("=Qi", rights if Path(path).is_dir() else rights & ~_READ_DIR, handle)
                _checked(_call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0))
            finally:
                os.close(handle)
    return ruleset


def restrict(ruleset: int) -> None:
    """Put this process, and all that it starts, under the rules for good."""
    _checked(ctypes.CDLL(None, use_errno=True).prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    _checked(_call(_RESTRICT_SELF, ruleset, 0))


def _call(number: int, *arguments: int | bytes | None) -> int:
    values = (ctypes.c_long(one) if isinstance(one, int) else one for one in (number, *arguments))
    return int(ctypes.CDLL(None, use_errno=True).syscall(*values))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
