"""Writing a report without harming a file that isn't one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.run_folder import DETAIL_FILE, RESULT_FILE

ELSEWHERE = "give `diagbench report` another path with -o"


def require_replaceable(path: Path, opening: str) -> None:
    """Refuse `path` unless it is absent, empty, or begins with `opening` as a report of its kind does."""
    if path.name in (RESULT_FILE, DETAIL_FILE):
        raise UsageError(f"{path} is a name that a run keeps its results under; {ELSEWHERE}")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise UsageError(f"{path} is not a plain file; {ELSEWHERE}")
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(opening.encode())) not in (b"", opening.encode()):
                raise UsageError(f"{path} is not a report that diagbench wrote; move it, or {ELSEWHERE}")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn an `OSError` into a `UsageError` that names `path`."""
    try:
        yield
        for written in (path, path / "index.html", path / "dashboard"):
            if written.exists():
                note_place(written)
    except OSError as error:
        raise UsageError(f"can't write to {path}: {error.strerror}; {ELSEWHERE}") from None
