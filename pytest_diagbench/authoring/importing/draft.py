"""The files of the case that a sample becomes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pytest_diagbench.authoring.importing.bases import Base
from pytest_diagbench.authoring.importing.layout import INJECTOR
from pytest_diagbench.authoring.importing.sample import Sample
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import FORMAT, Slow, Symptom
from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines import get_engine

CATEGORY = "imported"
COUNTED = (Slow(kind="slow", measure="work"), Slow(kind="slow", measure="temp"))
# DiagDBench's own server has these switched on, and a script that names one relies on it.
_SWITCHES: Mapping[str, tuple[str, ...]] = {"mysql": ("mysql_native_password", "local_infile")}


@dataclass(frozen=True)
class Draft:
    """A sample on its way to a case, with what has been observed of it so far."""

    sample: Sample
    base: Base
    symptom: tuple[Symptom, ...] = COUNTED
    """Until it is known, all that can be counted."""
    rehearsed: bool = False
    """Whether the set-up ends with one pass of the workload, so that later ones find what they leave."""
    rewrite: bool = False
    related: tuple[str, ...] = ()

    def write(self, folder: Path) -> Case:
        """Write the case to `folder`, and load it."""
        sample = self.sample
        summary = ": ".join(filter(None, [sample.anomaly, sample.description]))
        truth = {"summary": summary, **({"related": list(self.related)} if self.related else {})}
        texts = {
            "case.yaml": _as_yaml(self._spec()),
            "ground_truth.yaml": _as_yaml(truth),
            "setup.sql": self._setup(),
            "workload.sql": sample.workload.text,
            **({"init.sql": sample.init.text} if sample.init.text.strip() else {}),
        }
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
        (folder / INJECTOR[0]).write_bytes(sample.injector_bytes)
        return load_case(folder)

    def with_sample_paths(self, message: str, folder: Path) -> str:
        """Reword a message about the case in `folder` with the names of the sample's own files."""
        sample = self.sample
        origins = {
            f"{folder}/setup.sql": sample.modification.origin,
            f"{folder}/workload.sql": sample.workload.origin,
            f"{folder}/init.sql": sample.init.origin,
            f"{folder}/case.yaml: symptom: ": "",
            str(folder): sample.found.origin,
        }
        if not self.base.given.is_dir():
            origins[str(self.base.stored.resolve())] = str(self.base.given)
        return re.sub("|".join(map(re.escape, origins)), lambda found: origins[found[0]], message)

    def _spec(self) -> dict[str, Any]:
        sample = self.sample
        scripts = (sample.injector.text + sample.modification.text).lower()
        spec = {
            "format": FORMAT,
            "engine": sample.engine,
            "unproven": True,
            "category": CATEGORY,
            "family": re.sub(r"^[^a-z]+", "", slug(sample.anomaly)),
            "ticket": sample.ticket.text.strip(),
            "database": {
                "name": sample.database,
                "schema": sample.schema,
                "owner": sample.owner,
                "dump": self.base.stored.name,
                "sha256": self.base.sha256,
            },
            "settings": {name: "ON" for name in _SWITCHES.get(sample.engine, ()) if name in scripts},
            "injector": INJECTOR[0],
            "symptom": [symptom.model_dump(exclude_none=True) for symptom in self.symptom],
            "rewrite": self.rewrite,
        }
        return {key: value for key, value in spec.items() if value}

    def _setup(self) -> str:
        sample, dialect = self.sample, get_engine(self.sample.engine).dialect
        if not self.rehearsed:
            return sample.modification.text

        def closed(script: str) -> str:
            is_open = len(split(f"{script}\nSELECT 1", dialect)) == len(split(script, dialect))
            return f"{script}\n;\n" if is_open else f"{script}\n"

        note = "-- One pass of the workload, which makes what later ones find.\n"
        return (
            closed(sample.modification.text) + note + closed(sample.init.text) + closed(sample.workload.text)
        )


def slug(text: str) -> str:
    """Return `text` as a part of a folder's name."""
    return re.sub(r"[^a-z0-9]+", "_", text.lower())[:60].strip("_")


def _as_yaml(data: Mapping[str, Any]) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110)
