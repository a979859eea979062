"""Finding where a host keeps the answers to cases: the cases, the cache, repositories and earlier results."""

import json
import os
import re
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

import platformdirs
import psutil

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import APPLICATION_FILE, APPLICATIONS, CASE_FILES, CORPUS

MOST_SEARCHED = 200_000
"""Files and folders, after which a search gives up."""

_PACKAGE = Path(__file__).resolve().parents[2]
_RUN_FILES = ("evaluation_result.json", "score_detail.json")
_PYTESTS_CACHE = "v/cache/nodeids"
_ARCHIVE = re.compile(r"pytest_diagbench-.*\.(?:whl|tar\.gz)")
_SUFFIXES = (".whl", ".gz", ".xml", ".jsonl", ".csv", ".md", ".html", ".log", ".txt", ".out")
# How each begins: a dashboard or a Markdown report, a CSV report, an export, JUnit, and pytest's own output.
_REPORT = re.compile(
    rb'\A(?:<!doctype html>\n)?<!-- diagbench |\Arun,grading_group,|\A\{"format": \d+, "run": '
    rb'|<testcase [^>]*name="test_agent\[|^diagbench: agent |^\w+ \S+case\.yaml::test_agent\[',
    re.MULTILINE,
)
# The manual and the trials tell the causes and repairs of the cases too.
_IN_A_CHECKOUT = (*CORPUS, "docs", "tests/trials", "tests/promises")


def is_case_folder(path: Path) -> bool:
    """Tell whether `path` is a case's folder. One that can't be read is none."""
    return any(os.path.isfile(path / name) for name in CASE_FILES)  # noqa: PTH113


def _is_application(path: Path) -> bool:
    """Other programs, the agent perhaps among them, have an `application.yaml` too."""
    file = path / APPLICATION_FILE
    return file.is_file() and all(key in file.read_bytes() for key in (b"services", b"invariants"))


def holds_answers(path: Path) -> bool:
    """Tell whether `path` is a case, an application, a run, a report, an export, or a cache or archive."""
    with suppress(OSError):
        if path.is_dir():
            is_marked = any((path / name).is_file() for name in (*CASE_FILES, *_RUN_FILES, _PYTESTS_CACHE))
            if is_marked or _is_application(path):
                return True
            return path.name == "dashboard" and holds_answers(path.with_name("index.html"))
        if _ARCHIVE.fullmatch(path.name):
            return True
        if path.is_file():
            with path.open("rb") as file:
                return bool(_REPORT.search(file.read(1 << 14)))
    return False


def caches() -> set[Path]:
    """Return the cache in use, and the one that the user has when none is named."""
    return {Cache.default().root, Path(platformdirs.user_cache_dir("pytest-diagbench")).resolve()}


def logs() -> Iterator[Path]:
    """Yield the files that take this run's output, which names the case."""
    ours = {os.getpid(), *([os.getppid()] if "PYTEST_XDIST_WORKER" in os.environ else [])}
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            if pid in ours or (os.getpgid(pid) == os.getpgrp() and psutil.Process(pid).name() == "tee"):
                files = psutil.Process(pid).open_files()
                yield from (Path(file.path) for file in files if file.mode in ("w", "a"))


class AnswerSearch:
    """The answers below some folders and in the repositories around them. No folder is searched twice."""

    def __init__(self) -> None:
        self.found: set[Path] = set()
        self.gave_up: Path | None = None
        """A folder that was too large to search to its end."""
        self._seen: set[Path] = set()

    def add(self, top: Path) -> None:
        """Search `top`, apart from hidden folders and installed packages."""
        self.add_repositories(top)
        queue, left = deque([top]), MOST_SEARCHED
        while queue and left > 0:
            if (folder := queue.popleft()) not in self._seen:
                self._seen.add(folder)
                with suppress(OSError):
                    entries = list(os.scandir(folder))
                    left -= len(entries)
                    queue.extend(self._sift(folder, entries))
        if queue:
            self.gave_up = top

    def add_repositories(self, inside: Path) -> None:
        """Add each repository around `inside` that has ever held answers, and search its work trees."""
        for folder in (inside, *inside.parents):
            if (git := folder / ".git") not in self._seen and os.path.lexists(git):
                self._seen.add(git)
                if _has_held_answers(folder):
                    stores = _git(folder, "rev-parse", "--git-dir", "--git-common-dir") or []
                    self.found |= {git, *(folder / store for store in stores)}
                    trees = _git(folder, "worktree", "list", "--porcelain") or []
                    others = (line.partition(" ")[2] for line in trees if line.startswith("worktree "))
                    for tree in (folder, *map(Path, others)):
                        self.add(tree)

    def _sift(self, folder: Path, entries: Iterable[os.DirEntry[str]]) -> Iterator[Path]:
        """Keep the entries that hold answers, and yield the folders that are still to be searched."""
        by_name = {entry.name: entry for entry in entries}
        may_hold = by_name.keys() & {*CASE_FILES, APPLICATION_FILE, *_RUN_FILES} or folder.name in (
            "dashboard",
            ".pytest_cache",
        )
        if may_hold and holds_answers(folder):
            self.found.add(folder)
            return
        if ".git" in by_name:
            self.add_repositories(folder)
        if {_PACKAGE.name, "samples"} <= by_name.keys():
            parts = {folder / part for part in _IN_A_CHECKOUT}
            self.found |= parts
            self._seen |= {*parts, folder / _PACKAGE.name}
        if "pyvenv.cfg" in by_name or "conda-meta" in by_name:
            self.found |= set(folder.glob(f"lib/python*/site-packages/{_PACKAGE.name}/corpus.zip"))
            return
        for name, entry in by_name.items():
            is_hidden = name.startswith(".") and name not in (".work", ".pytest_cache")
            if entry.is_dir(follow_symlinks=False):
                if not is_hidden and name != "node_modules" and entry.path not in ("/proc", "/sys", "/dev"):
                    yield folder / name
            elif name.endswith(_SUFFIXES) and holds_answers(folder / name):
                self.found.add(folder / name)


@cache
def shipped_answers() -> frozenset[Path]:
    """Return our own corpus, and the answers of the checkout that we run in or were installed from."""
    search = AnswerSearch()
    origin = json.loads(distribution("pytest-diagbench").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    for source in {_PACKAGE.parent, *([Path(unquote(url.path))] if url.scheme == "file" else [])}:
        if (source / _PACKAGE.name).is_dir() and (source / "pyproject.toml").is_file():
            search.add(source.resolve())
        elif _ARCHIVE.fullmatch(source.name):
            search.found.add(source)
    return frozenset({*search.found, _PACKAGE / "corpus.zip"})


def _has_held_answers(repository: Path) -> bool:
    """A repository that git can't tell about is taken to have."""
    names = ["--", *(f"*{name}" for name in (CASE_FILES[1], *_RUN_FILES))]
    # By a glob, in which `*` stops at a slash.
    names.append(f":(glob)**/{APPLICATIONS}/*/{APPLICATION_FILE}")
    staged = _git(repository, "ls-files", *names)
    return staged != [] or _git(repository, "log", "--all", "--reflog", "-1", "--format=%h", *names) != []


def _git(repository: Path, *arguments: str) -> list[str] | None:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(["git", *arguments], cwd=repository, env=env, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout).splitlines()
