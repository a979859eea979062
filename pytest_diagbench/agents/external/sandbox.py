"""The sandbox of a `cmd:` agent: the host as it is, without the answers and without other processes."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pytest_diagbench.agents.external.answers import (
    AnswerSearch,
    caches,
    holds_answers,
    is_case_folder,
    logs,
    shipped_answers,
)
from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.backends.local.bubblewrap import host_bubblewraps
from pytest_diagbench.cache.places import noted_places
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import (
    APPLICATION_FILE,
    APPLICATIONS,
    BASES,
    CASE_FILES,
    DATASETS,
    applications_for,
)
from pytest_diagbench.cases.dumps.dump import SUFFIXES
from pytest_diagbench.errors import DiagbenchError
from pytest_diagbench.progress import silent

OPT_OUT = "DIAGBENCH_UNCONFINED"

# Root keeps its rights over files, users and ports, and loses those by which it could undo a mount.
_ROOTS_RIGHTS = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "SETUID", "SETGID", "KILL", "NET_BIND_SERVICE", "NET_RAW")
# What is hidden of a case, a run or a cache that the agent's own files lie in.
_PARTS = {
    *(*CASE_FILES, APPLICATION_FILE, "fixes", "wrong_fixes", "managed_fixes", "holdout.sql", "variants.yaml"),
    *(f"setup{suffix}" for suffix in SUFFIXES),
    *("evaluation_result.json", "retried", "baselines", "captures", "corpus", "proofs", "templates"),
}
_BESIDE_CASES = {
    APPLICATIONS,
    DATASETS,
    BASES,
    ".work",
    "__pycache__",
    "README.md",
    "causes.yaml",
    "conftest.py",
}
# They name the item, the command line or the last folder.
_TELLTALES = ("PYTEST_", "SUDO_COMMAND", "OLDPWD")
_NEEDED_VARIABLE = re.compile(r".*(?:PATH|HOME)|PWD|TMPDIR|VIRTUAL_ENV|CONDA_PREFIX")


def without_the_name(env: Mapping[str, str], case: Path | None) -> dict[str, str]:
    """Return `env` without the variables that name the case in the folder `case`."""
    # A case named by a plain word, such as `slow`, would take unrelated settings with it.
    name = re.escape(case.name) if case and not case.name.isalpha() else "(?!)"
    return {
        variable: value
        for variable, value in env.items()
        if not variable.startswith(_TELLTALES)
        and (_NEEDED_VARIABLE.fullmatch(variable) or not re.search(rf"(?<!\w){name}(?!\w)", value))
    }


class CommandSandbox:
    """Hides the answers from a command that runs in `here`, and whose program and script are `own_files`."""

    def __init__(self, here: Path, own_files: Collection[Path]) -> None:
        self.gap: str | None = None
        """Why the answers were not all hidden from the last command."""
        self._here = here.resolve()
        needed = (
            here,
            *own_files,
            Path(os.environ.get("HOME", "/")),
            *map(Path, (sys.prefix, __file__, tempfile.gettempdir())),
        )
        self._needed = {top for path in needed for top in (path.resolve() / "inside").parents}
        """What the command can't do without, and the folders above it."""
        self._search = AnswerSearch()
        self._places: list[Path] = []

    def prefix(self, case: Path | None) -> list[str]:
        """Return the words to put before a command, which are none if it can't be confined. Sets `gap`."""
        if os.environ.get(OPT_OUT, "0") not in ("", "0"):
            self.gap = f"{OPT_OUT} is set"
            return []
        if not self._bubblewrap:
            self.gap = "bubblewrap can't run on this host"
            return []
        self.gap = None
        self._places = self._hidden(case)
        mounts = [word for place in self._places for word in _mask(place)]
        return [self._bubblewrap, *_isolation(), *mounts, "--chdir", str(self._here), "--"]

    def hide_too(self, folders: Collection[Path]) -> None:
        """Hide some more cases or applications from every later command, wherever they are."""
        for folder in map(Path.resolve, folders):
            self._search.add_repositories(folder)
            self._search.found |= {folder, *filter(Path.is_symlink, folder.rglob("*"))}

    def hides(self, path: Path) -> bool:
        """Tell whether `path` leads to what was hidden from the last command."""
        return any(map(Path(os.path.realpath(path)).is_relative_to, self._places))

    @cached_property
    def _bubblewrap(self) -> str | None:
        if sys.platform != "linux":
            return None
        candidates = host_bubblewraps()
        with suppress(DiagbenchError, OSError):
            candidates.insert(0, str(install_tools(Cache.default(), silent) / "bin" / "bwrap"))
        for bubblewrap in candidates:
            with suppress(OSError, subprocess.CalledProcessError):
                subprocess.run([bubblewrap, *_isolation(), "true"], capture_output=True, check=True)
                return bubblewrap
        return None

    def _hidden(self, case: Path | None) -> list[Path]:
        """Return the places to hide, none inside another, in an order that tells nothing of the case."""
        places = set()
        for place in {Path(os.path.realpath(path)) for path in self._answers(case)}:
            if place not in self._needed:
                places.add(place)
            elif place.is_dir():
                self.gap = self.gap or "its own files lie in a folder of answers"
                places |= {part for part in place.iterdir() if part.name in _PARTS or holds_answers(part)}
        places = {place for place in places if os.path.lexists(place) and place not in self._needed}
        # The names of cases tell their causes, so folders of nothing else go too, as `samples/postgres`.
        level = set(filter(is_case_folder, places))
        for _ in range(2):
            level = {top for top in {one.parent for one in level} if self._holds_only(top, places)}
            places |= level
        return sorted(place for place in places if places.isdisjoint(place.parents))

    def _answers(self, case: Path | None) -> set[Path]:
        search, noted = self._search, noted_places()
        search.add(self._here)
        own: set[Path] = set()
        if case:
            search.add_repositories(case := case.resolve())
            own = {case, *filter(Path.is_symlink, case.rglob("*"))}
            noted |= set(applications_for(case).values())
            with suppress(OSError):
                noted |= {beside for beside in case.parent.iterdir() if is_case_folder(beside)}
        if search.gave_up:
            self.gap = f"{search.gave_up} is too large to search for answers"
        return {*search.found, *shipped_answers(), *own, *caches(), *logs(), *filter(holds_answers, noted)}

    def _holds_only(self, folder: Path, places: Collection[Path]) -> bool:
        with suppress(OSError):
            is_bare = all(entry in places or entry.name in _BESIDE_CASES for entry in folder.iterdir())
            return is_bare and folder not in self._needed
        return False


def _isolation() -> Iterator[str]:
    # Other processes go, since pytest's command line names the case, and /proc/PID/root has no masks.
    yield from ("--dev-bind", "/", "/", "--unshare-pid", "--as-pid-1", "--proc", "/proc", "--cap-drop", "ALL")
    if os.geteuid():
        yield "--unshare-user"
        return
    yield from (word for right in _ROOTS_RIGHTS for word in ("--cap-add", f"CAP_{right}"))
    for disk in filter(Path.is_block_device, Path("/dev").iterdir()):
        yield from ("--dev-bind", os.devnull, str(disk))


def _mask(place: Path) -> Iterator[str]:
    if not place.is_dir():
        yield from ("--dev-bind", os.devnull, str(place))
        return
    yield from ("--tmpfs", str(place))
    if place in caches():  # Its builds have the clients, which may be on the PATH.
        yield from ("--ro-bind-try", str(place / "servers"), str(place / "servers"))
