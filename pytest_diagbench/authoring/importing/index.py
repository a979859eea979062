"""`key_information.json`, which stands in for what a sample's own files leave out."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from pytest_diagbench.authoring.importing.layout import INDEX
from pytest_diagbench.authoring.importing.sources import Content, Contents, SampleFolder, json_of
from pytest_diagbench.errors import CaseError
from pytest_diagbench.progress import Progress

Entry = Mapping[str, Any]


class SampleIndex:
    """The entries of a source's `key_information.json` files.

    A file that can't be read is reported and passed over, since most samples do without it.
    """

    def __init__(self, source: Path, contents: Contents, notify: Progress) -> None:
        self._entries: dict[tuple[PurePosixPath, str], list[Entry]] = {}
        present = {found.name for found in contents.samples}
        for folder, content in contents.indexes.items():
            origin, absent = str(source / folder / INDEX), 0
            for names, entry in _entries(origin, content, notify):
                absent += present.isdisjoint(names)
                for name in names:
                    self._entries.setdefault((folder, name), []).append(entry)
            if absent:
                notify(f"{origin}: {absent} of the samples that it lists have no folder here")

    def entry_for(self, found: SampleFolder) -> Entry:
        """Return a sample's entry in the nearest index that lists it. An id listed twice says nothing."""
        for folder in (found.inside, *found.inside.parents):
            if entries := self._entries.get((folder, found.name)):
                return entries[0] if len(entries) == 1 else {}
        return {}


def _entries(origin: str, content: Content, notify: Progress) -> Iterator[tuple[set[str], Entry]]:
    """Yield each entry with the names that its folder may have."""
    try:
        entries = json_of(origin, content, list)
    except CaseError as error:
        notify(f"{error}; going on without it")
        return
    for number, entry in enumerate(entries, 1):
        key = entry.get("anomaly_id", entry.get("sample_id")) if isinstance(entry, dict) else None
        if isinstance(key, int | str):
            yield {str(key), f"{key}_{entry.get('database_name')}"}, entry
        else:
            notify(f"{origin}: entry {number} has no anomaly_id or sample_id; going on without it")
