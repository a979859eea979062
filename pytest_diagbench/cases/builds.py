"""The builds of each engine that a case can run on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet


@dataclass(frozen=True)
class OwnFiles:
    """Where the user's own build is on the host."""

    prefix: Path
    paths: tuple[Path, ...]
    """The folders and libraries that it needs."""
    stamp: str
    """A hash that changes when a program or an extension does."""


@dataclass(frozen=True)
class Build:
    """One build of a server: conda-forge's, or the user's own."""

    engine: str
    release: str
    """The whole version, such as 16.14."""
    extensions: tuple[str, ...] = ()
    """The pinned conda-forge packages that are installed with it."""
    own: OwnFiles | None = None

    @property
    def number(self) -> tuple[int, ...]:
        """The release as numbers, for comparing."""
        return tuple(map(int, self.release.split(".")))

    @property
    def version(self) -> str:
        """The version as people name it: 16 or 18, and 8.0, 8.4 or 9."""
        major, minor = self.number[:2]
        return f"{major}.{minor}" if (self.engine, major) == ("mysql", 8) else str(major)

    @property
    def name(self) -> str:
        """The build as `--diag-server` takes it."""
        return f"{self.engine}@{self.own.prefix if self.own else self.version}"

    def fits(self, versions: Sequence[str]) -> bool:
        """Return whether it is among a case's `versions`. With none stated, every build is."""
        return not versions or any(self.version in specifier(one) for one in versions)


BUILDS = (
    Build("postgres", "15.18", ("pgvector ==0.5.1",)),
    Build("postgres", "16.14", ("pgvector ==0.7.4",)),
    Build("postgres", "17.10", ("pgvector ==0.8.1",)),
    Build("postgres", "18.6", ("pgvector ==0.8.1",)),
    Build("mysql", "8.0.33"),
    Build("mysql", "8.4.2"),
    Build("mysql", "9.6.0"),
)
"""Those from conda-forge, the oldest of each engine first."""
DEFAULTS = {build.engine: build for build in BUILDS if build.version in ("16", "8.4")}


def builds_of(engine: str) -> list[Build]:
    """Return an engine's builds from conda-forge, the oldest first."""
    return [build for build in BUILDS if build.engine == engine]


def specifier(text: str) -> SpecifierSet:
    """Return the versions that `17`, `>=17` or `>=15,<18` stands for. Raises `ValueError`."""
    try:
        return SpecifierSet(f"=={text}.*" if text[:1].isdecimal() else text)
    except InvalidSpecifier:
        raise ValueError(f"write a version such as 17, or a range such as '>=17', not {text}") from None


def usual_build(engine: str, versions: Sequence[str]) -> Build | None:
    """Return the default build if it is among `versions`, or else the nearest that is, newer before older."""
    default = DEFAULTS[engine]
    newer = [build for build in builds_of(engine) if build.number >= default.number]
    return next((build for build in (*newer, *reversed(builds_of(engine))) if build.fits(versions)), None)
