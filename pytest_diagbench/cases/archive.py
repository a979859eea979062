"""The corpus of an installed package, which comes as one archive and is unpacked into the cache."""

import hashlib
import zipfile
from pathlib import Path

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import UsageError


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
