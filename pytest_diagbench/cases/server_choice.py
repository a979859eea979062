"""From the values of `--diag-server` to builds, and from a case to the builds that it runs on."""

import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.builds import BUILDS, Build, OwnFiles, builds_of
from pytest_diagbench.cases.case import Case
from pytest_diagbench.errors import UsageError

_ENGINES = {"postgres": "postgres", "postgresql": "postgres", "mysql": "mysql"}
_PROGRAMS = ("postgres", "initdb", "pg_ctl", "psql", "pg_config", "pg_controldata")
_LINKED = re.compile(r"=> (/.+) \(0x")


def parse_servers(texts: Iterable[str]) -> list[Build]:
    """Return the builds that values such as `postgres@18` name, each once."""
    return list(dict.fromkeys(map(parse_server, texts)))


def one_of_each(texts: Iterable[str]) -> list[Build]:
    """Return the builds that `texts` name, where there is no matrix and so one at most of each engine."""
    builds = parse_servers(texts)
    if len({build.engine for build in builds}) < len(builds):
        raise UsageError("give one server of each engine at most; only pytest runs a matrix of them")
    return builds


@cache
def parse_server(text: str) -> Build:
    """Return the build that `ENGINE@VERSION` or `postgres@PREFIX` names. Raises `UsageError`."""
    name, _, which = text.partition("@")
    engine = _ENGINES.get(name.lower())
    if engine == "postgres" and "/" in which:
        return _own_build(Path(which).expanduser().resolve())
    for build in BUILDS:
        if build.engine == engine and which in (build.version, build.release):
            return build
    known = ", ".join(build.name for build in BUILDS)
    raise UsageError(f"there is no server {text}; choose from {known}, or postgres@/folder/of/your/build")


def on_server(case: Case, builds: Sequence[Build]) -> Case:
    """Return the case on the last of `builds` that is of its engine, or as it is if none is."""
    own = [build for build in builds if build.engine == case.spec.engine]
    return replace(case, chosen_build=own[-1]) if own else case


def wrong_version(case: Case) -> str | None:
    """Return why the case doesn't hold on the server that it is to run on, or None if it does."""
    if case.build.fits(case.spec.versions):
        return None
    needed = " or ".join(case.spec.versions)
    return f"the case needs version {needed} of {case.spec.engine}, and this is {case.build.version}"


def _own_build(prefix: Path) -> Build:
    def printed(*command: str | Path) -> str:
        try:
            return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
        except (OSError, subprocess.SubprocessError) as error:
            cause = getattr(error, "stderr", None) or error
            raise UsageError(f"postgres@{prefix}: {command[0]} doesn't run: {cause}".strip()) from None

    programs = prefix / "bin"
    if missing := [name for name in _PROGRAMS if not (programs / name).is_file()]:
        raise UsageError(
            f"postgres@{prefix}: there is no bin/{missing[0]} in it. Name the folder above the server's "
            "programs, such as /usr/lib/postgresql/15"
        )
    major, minor = re.findall(r"(\d+)(?:\.(\d+))?", printed(programs / "postgres", "--version"))[0]
    if major not in (versions := [build.version for build in builds_of("postgres")]):
        raise UsageError(
            f"postgres@{prefix} is version {major}, and only {versions[0]} to {versions[-1]} can be graded"
        )
    modules, shared = map(Path, printed(programs / "pg_config", "--pkglibdir", "--sharedir").splitlines())
    if not (shared / "extension" / "pg_stat_statements.control").exists():
        raise UsageError(
            f"postgres@{prefix} lacks pg_stat_statements, which counts the work: install its contrib modules"
        )
    binaries = [*(programs / name for name in _PROGRAMS), *modules.glob("*.so")]
    # It fails if one of them is linked statically, and still lists the libraries of the rest.
    linked = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    stamps = [(str(path), path.stat().st_mtime_ns) for path in (*binaries, *(shared / "extension").iterdir())]
    paths = (programs, modules, shared, *sorted(map(Path, set(_LINKED.findall(linked)))))
    return Build(
        "postgres", f"{major}.{minor or 0}", own=OwnFiles(prefix, paths, content_hash(sorted(stamps)))
    )
