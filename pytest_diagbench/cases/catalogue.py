"""The cause codes that a diagnosis chooses from."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Code, Text


def _read(path: Path) -> dict[str, str]:
    return YamlFile(path).parse(dict[Code, Text])


@cache
def published() -> Mapping[str, str]:
    """Return the built-in cause codes, with their descriptions."""
    return dict(sorted(_read(Path(__file__).with_name("catalogue.yaml")).items()))


def catalogue_for(folder: Path) -> Mapping[str, str]:
    """Return the published codes and those of each `causes.yaml` above `folder`.

    They are sorted together, and a published description wins, so that a private code doesn't stand out.
    """
    private: dict[str, str] = {}
    for parent in reversed(folder.resolve().parents):
        if (parent / "causes.yaml").is_file():
            private |= _read(parent / "causes.yaml")
    return dict(sorted({**private, **published()}.items())) if private else published()
