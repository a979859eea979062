"""Keeping two commands from writing to one output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_diagbench.errors import UsageError


@contextmanager
def lock_folder(folder: Path, lock_file: str, *, writer: str, option: str = "-o") -> Iterator[None]:
    """Create `folder`, and hold the lock `lock_file` in it. The lock ends with this process at the latest.

    Raises `UsageError` if another `writer`, such as "import", holds it, or if the folder can't be written.
    `option` is the one by which the user names another folder.
    """
    lock = FileLock(folder / lock_file, timeout=0)
    try:
        (folder / lock_file).parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(
            f"another {writer} in {folder} is still going; wait for it, or give {option} another folder"
        ) from None
    except OSError as error:
        raise unwritable(folder, error, option) from None
    try:
        yield
    finally:
        lock.release()


def unwritable(folder: Path, error: OSError, option: str) -> UsageError:
    """Return the error for an output folder that can't be written, which `option` named."""
    return UsageError(f"can't write to {folder}: {error.strerror}; give {option} another folder")
