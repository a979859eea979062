"""The files that the page loads on demand.

They are scripts, since a page that was opened from a file may not fetch anything else. Each is named after
its content, so an old page stays whole until the new one replaces it, and no cache can mix the two.
"""

import hashlib
import json
import re
from pathlib import Path

from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.overwriting import ELSEWHERE

# Jekyll, which GitHub Pages runs, drops names that begin with a dot or an underscore.
FOLDER = "dashboard"
_OURS = re.compile(r"diagbench-[0-9a-f]{20}\.js")


class Parts:
    """The folder of a dashboard's parts."""

    def __init__(self, site: Path) -> None:
        self._folder = site / FOLDER
        if self._folder.is_symlink() or self._folder.is_file():
            raise UsageError(f"{self._folder} is in the dashboard's way; move it, or {ELSEWHERE}")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._written: set[str] = set()

    def add(self, content: object) -> str:
        """Write HTML or JSON-like data, and return the name by which the page asks for it."""
        data = json.dumps(content, separators=(",", ":"))
        name = hashlib.sha256(data.encode()).hexdigest()[:20]
        if (file := f"diagbench-{name}.js") not in self._written:
            write_atomically(self._folder / file, f'receivePart("{name}", {data});\n')
            self._written.add(file)
        return name

    def remove_stale(self) -> None:
        """Delete the parts of earlier dashboards that this one doesn't use."""
        for path in self._folder.iterdir():
            if path.name not in self._written and _OURS.fullmatch(path.name):
                path.unlink(missing_ok=True)
