"""The database that new cases are built on."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_diagbench.authoring.contents import describe_database
from pytest_diagbench.authoring.synthesis.draft import INIT_FILE, SETUP_FILE, WORKLOAD_FILE, Draft, text_of
from pytest_diagbench.authoring.synthesis.output_dir import WORK, OutputDir
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case, FalseAlarm, Source
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.discovery import datasets_for
from pytest_diagbench.cases.dumps.dump import read_script
from pytest_diagbench.cases.schema import FORMAT, GroundTruth, Spec
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import CaseError, UsageError

_NOTHING_WRONG = GroundTruth.model_validate({"summary": "Healthy.", "causes": [{"code": "no_fault"}]})


@dataclass(frozen=True)
class BaseDatabase:
    """The engine and the dataset that new cases are built on."""

    engine: str
    dataset: str | None = None
    """None for an empty database."""
    source: Source | None = None

    @classmethod
    def of(cls, engine: str, dataset: str | None, dump: Path | None, out: Path) -> "BaseDatabase":
        """Return the database that `--schema` or `--dataset` names, or else an empty one."""
        if dump:
            try:
                script = read_script(dump, engine)
            except CaseError as error:
                raise UsageError(str(error)) from None
            stem = Path(dump.name.removesuffix(".gz")).stem
            name = f"{slug(stem, 'schema')}_{content_hash(script.identity)[:6]}"
            return cls(engine, name, replace(script, origin=dump.name))
        if dataset is None:
            return cls(engine)
        known = datasets_for(out / WORK, engine)
        if dataset not in known:
            raise UsageError(
                f"there is no dataset {dataset} for {engine}; there are {', '.join(sorted(known))}"
            )
        return cls(engine, dataset, replace(read_script(known[dataset], engine), origin=known[dataset].name))

    @property
    def inputs(self) -> dict[str, str | None]:
        """What a case's provenance records of it."""
        digest = content_hash(self.source.identity) if self.source else None
        return {"engine": self.engine, "dataset": self.dataset, "dataset_hash": digest}

    @property
    def keys(self) -> dict[str, object]:
        """The keys of case.yaml that it settles."""
        return {"format": FORMAT, "engine": self.engine, "dataset": self.dataset}

    def store_in(self, out: OutputDir) -> None:
        """Store the dataset in the output folder, if the cases there would not find it."""
        if self.dataset and self.source:
            out.add_dataset(self.dataset, self.engine, self.source)

    def healthy(self, name: str, draft: Draft) -> Case:
        """Return a case of the draft's set-up and workload, with nothing wrong."""

        def source(file: str) -> Source:
            return Source(file, text_of(draft, file))

        spec = Spec.model_validate(self.keys | {"ticket": "None.", "category": "none", "expect": "no_change"})
        return FalseAlarm(
            folder=Path(name),
            spec=spec,
            truth=_NOTHING_WRONG,
            dataset=self.source,
            setup=source(SETUP_FILE),
            workload=source(WORKLOAD_FILE),
            init=source(INIT_FILE) if INIT_FILE in draft else None,
            perturb=None,
            fixes=(),
            wrong_fixes=(),
            catalogue=published(),
        )

    def describe(self, bench: Bench) -> str:
        """Return its tables and their contents, which shows that it loads before a model is paid."""
        if self.source is None:
            return ""
        case = self.healthy(str(self.dataset), {})
        try:
            with bench.server(case) as server:
                return describe_database(server)
        except CaseError as error:
            is_several = str(error).startswith(case.where("database"))
            several = f"{self.source.origin} makes tables in several databases; give a dump of one"
            raise UsageError(several if is_several else str(error)) from None

    def violations(self, case: Case) -> list[str]:
        """Return the ways in which a new case is not what was asked for, whatever the pipeline."""
        spec = case.spec
        wanted = {
            f"keep `engine: {self.engine}`": spec.engine == self.engine,
            f"keep `dataset: {self.dataset}`": self.dataset in (None, spec.dataset),
            "be for the task `repair`, with a fault, a symptom and a fix": case.fixes
            and spec.task == "repair",
            "have a wrong fix": case.wrong_fixes,
        }
        return [f"the case must {what}" for what, is_so in wanted.items() if not is_so]


def slug(text: str, otherwise: str) -> str:
    """Return `text` as a part of a folder's or dataset's name, led by `otherwise` if not by a letter."""
    words = "_".join(re.findall("[a-z0-9]+", text.lower()))[:40].rstrip("_")
    return words if words[:1].isalpha() else f"{otherwise}_{words}".rstrip("_")
