"""Reading `$OPS` as it is now, for the telemetry: a fault's steps and the services add to it."""

import io
import tarfile
from contextlib import suppress

from pytest_diagbench.cases.oncall.team_files import LOGS, METRICS
from pytest_diagbench.cases.ops import as_telemetry
from pytest_diagbench.servers.server import Server

_MOST_BYTES = 1 << 20
_MOST_FILES = 500
# Where there are too many files, the rules and the logs come before migrations and the like.
_PACK = rf"""
cd "$OPS" || exit
list() {{ find . -type f -not -name '.*' -size -{16 * _MOST_BYTES}c -print0 | sort -z; }}
first='^\./(.*\.md|[^/]*|(runbooks|services|{LOGS})/.*)$'
{{ list | grep -zE "$first"; list | grep -zvE "$first"; }} | head -zn {_MOST_FILES} |
  tar --null --no-recursion -cf - -T -
"""


def read_team_files(server: Server, *, logs: bool, metrics: bool) -> dict[str, str]:
    """Return the files under their names in the telemetry. Of one that isn't text, only the size is told."""
    server.box.convert(f"OPS={server.environment['OPS']}\n{_PACK}", b"", packed := io.BytesIO())
    files = {}
    with suppress(tarfile.TarError), tarfile.open(fileobj=io.BytesIO(packed.getvalue())) as archive:
        for entry in archive:
            name = entry.name.removeprefix("./")
            is_wanted = is_shown(name, logs=logs, metrics=metrics) and name.isprintable() and entry.isfile()
            if is_wanted and (file := archive.extractfile(entry)):
                files[name] = _text(file.read())
    return as_telemetry(dict(sorted(files.items())))


def is_shown(name: str, *, logs: bool, metrics: bool) -> bool:
    """Return whether a file is part of a tier that does or doesn't have the services' logs and metrics."""
    return metrics if name == METRICS else logs or not name.startswith(f"{LOGS}/")


def _text(data: bytes) -> str:
    if b"\0" in data:
        return f"[{len(data):,} bytes that are not text]\n"
    if len(data) > _MOST_BYTES:
        data = (
            b"[%d bytes, of which these are the last]\n" % len(data) + data[-_MOST_BYTES:].partition(b"\n")[2]
        )
    return data.decode(errors="replace")
