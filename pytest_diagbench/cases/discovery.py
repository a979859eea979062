"""Finding case folders, the shipped corpus, and the data that several cases build on."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.dumps.dump import SUFFIXES
from pytest_diagbench.errors import UsageError

ON_CALL = "oncall"
CORPUS = ("samples", "incidents", ON_CALL)
DATASETS = "datasets"
BASES = "bases"
APPLICATIONS = "applications"
APPLICATION_FILE = "application.yaml"
# Either file marks a case, so that one which lacks the other is reported and not passed over.
CASE_FILES = ("case.yaml", "ground_truth.yaml")


def packaged(part: str) -> Path:
    """Return a folder of the shipped corpus: from an installed package's archive, or else in the checkout."""
    return _shipped() / part


@cache
def _shipped() -> Path:
    package = Path(__file__).resolve().parents[1]
    archive = package / "corpus.zip"
    return unpacked(archive, Cache.default()) if archive.exists() else package.parent


def unpacked(archive: Path, cache: Cache) -> Path:
    """Return the cache's folder with the contents of `archive`, unpacking it at the first need."""
    name = f"corpus/{hashlib.sha256(archive.read_bytes()).hexdigest()[:20]}"
    if (folder := cache.use(name)).exists():
        return folder
    with cache.lock(name):
        if not folder.exists():
            partial = folder.with_name(f"{folder.name}.partial")
            try:
                with zipfile.ZipFile(archive) as packed:
                    packed.extractall(partial)
                partial.rename(folder)
            except (OSError, zipfile.BadZipFile) as error:
                raise UsageError(f"can't unpack the corpus {archive} into {folder}: {error}") from None
    return folder


def locate(argument: str) -> Path:
    """Return a path as typed, except that `samples` and `incidents` fall back on the packaged ones."""
    path = Path(argument)
    if not path.exists() and path.parts[:1] and path.parts[0] in CORPUS:
        return packaged(path.parts[0]).joinpath(*path.parts[1:])
    return path


def corpus_path(folder: Path) -> Path | None:
    """Return a packaged folder's path in the checkout, such as `samples/postgres`, or None for another."""
    for part in CORPUS:
        if folder.is_relative_to(packaged(part)):
            return part / folder.relative_to(packaged(part))
    return None


def short_path(folder: Path, here: Path) -> Path:
    """Return the shortest path that `locate` takes to `folder`, when typed in `here`."""
    if (path := corpus_path(folder)) and not (here / path).exists():
        return path
    return folder.relative_to(here) if folder.is_relative_to(here) else folder


def corpus() -> list[Path]:
    """Return the folders that run when no path is given."""
    here = [Path(part) for part in CORPUS if any(cases_under(Path(part)))]
    return here or [packaged(part) for part in CORPUS]


def is_case(folder: Path) -> bool:
    """Tell whether `folder` is a case's folder."""
    return any((folder / name).is_file() for name in CASE_FILES)


def require_outside_cases(folder: Path) -> None:
    """Raise `UsageError` if `folder` is a case or is inside one, since no run looks for cases there."""
    own = folder.resolve()
    if outer := next(filter(is_case, [own, *own.parents]), None):
        raise UsageError(
            f"{folder} is inside the case {outer.name}, where no run would find it; name another folder"
        )


def cases_under(path: Path) -> Iterator[Path]:
    """Yield the case folders at or below `path`, in order, passing over hidden ones."""
    if is_case(path):
        yield path
    elif path.is_dir():
        for child in sorted(path.glob("[!.]*")):
            yield from cases_under(child)


def find_cases(arguments: Iterable[str]) -> list[Path]:
    """Return the case folders that paths or corpus names stand for, each once. The default is the corpus."""
    found: dict[Path, Path] = {}
    for argument in list(arguments) or map(str, corpus()):
        path = locate(argument)
        if path.is_file() and path.name in CASE_FILES:
            path = path.parent
        if path.exists():
            folders = list(cases_under(path if path.name not in ("", "..") else path.resolve()))
        else:
            folders = [case for root in corpus() for case in cases_under(root) if case.name == argument]
        if not folders:
            what = "holds no case.yaml" if path.exists() else "is neither a folder nor a case of the corpus"
            raise UsageError(f"{argument} {what}; `diagbench list` shows the corpus")
        for folder in folders:
            found.setdefault(folder.resolve(), folder)
    return list(found.values())


def find_case(argument: str) -> Path:
    """Return the one case folder that a path or a corpus name stands for."""
    folders = find_cases([argument])
    if len(folders) > 1:
        raise UsageError(f"{argument} holds {len(folders)} cases; name one, such as {folders[0]}")
    return folders[0]


def datasets_for(folder: Path, engine: str) -> dict[str, Path]:
    """Return the shipped datasets and those in each `datasets` above `folder`, by name. The nearest wins."""
    endings = [f".{engine}{suffix}" for suffix in reversed(SUFFIXES)]
    places = [packaged(DATASETS), *(parent / DATASETS for parent in reversed(folder.resolve().parents))]
    return {
        path.name.removesuffix(end): path
        for place in places
        for end in endings
        for path in place.glob(f"[!.]*{end}")
    }


def applications_for(folder: Path) -> dict[str, Path]:
    """Return the shipped applications and those in each `applications` above `folder`. The nearest wins."""
    places = [packaged(ON_CALL), *reversed(folder.resolve().parents)]
    files = (file for place in places for file in (place / APPLICATIONS).glob(f"[!.]*/{APPLICATION_FILE}"))
    return {file.parent.name: file.parent for file in files}


def dump_for(folder: Path, name: str) -> Path | None:
    """Return the dump `name` in the nearest `bases` above `folder` that has it."""
    return next(filter(Path.is_file, (parent / BASES / name for parent in folder.resolve().parents)), None)
