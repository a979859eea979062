"""Where cases were read and results written, so that an agent's sandbox can hide those places."""

import os
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.cache.ledger import FOLDER
from pytest_diagbench.cache.store import Cache, content_hash

# Also in memory, since a cache may be read-only.
_NOTED: set[Path] = set()


def note_place(path: Path, *, lasting: bool = True) -> None:
    """Remember that `path` holds or will hold a case's answers: for later processes too, if `lasting`."""
    _NOTED.add(place := Path(os.path.realpath(path)))
    if not lasting:
        return
    with suppress(OSError):
        _notes().mkdir(parents=True, exist_ok=True)
        (_notes() / content_hash(place)).write_bytes(bytes(place))


def noted_places() -> set[Path]:
    """Return the places that were noted. Those that are gone are forgotten."""
    places = set(_NOTED)
    with suppress(OSError):
        for note in list(_notes().iterdir()):
            with suppress(OSError):
                # A file is noted before it is written, so only the loss of its folder counts.
                if (place := Path(os.fsdecode(note.read_bytes()))).parent.exists():
                    places.update([place] if place.is_absolute() else [])
                else:
                    note.unlink()
    return places


def _notes() -> Path:
    return Cache.default().root / FOLDER / "places"
