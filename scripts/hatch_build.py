"""Puts the corpus into the wheel as one archive.

At every start, in every project, pytest goes through the list of a plugin's installed files.
"""

import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CORPUS = ("samples", "incidents", "oncall", "datasets")


class CorpusArchive(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root, archive = Path(self.root), Path(self._scratch.name, "corpus.zip")
        with zipfile.ZipFile(archive, "w") as packed:
            for path in sorted(path for part in CORPUS for path in (root / part).rglob("[!.]*")):
                if path.is_file():
                    # With no date, so that the same cases give the same archive.
                    packed.writestr(zipfile.ZipInfo(path.relative_to(root).as_posix()), path.read_bytes())
        build_data["force_include"][str(archive)] = "pytest_diagbench/corpus.zip"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
