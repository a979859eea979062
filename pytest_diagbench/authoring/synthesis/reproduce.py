"""Making a case from the record of an incident."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.authoring.definitions.composition import Definition
from pytest_diagbench.authoring.records.reading import Incident
from pytest_diagbench.authoring.synthesis.author import Author
from pytest_diagbench.authoring.synthesis.author_tools import WritingTask
from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase, slug
from pytest_diagbench.authoring.synthesis.batch import Batch, Job, Outcome
from pytest_diagbench.authoring.synthesis.draft import CASE_FILES, SPEC_FILE, Draft, with_keys
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.engines import get_engine
from pytest_diagbench.llm.prompts import fence_for, render

CRITERIA: Mapping[str, tuple[str, ...]] = {
    "slowdown": ("slow",),
    "blocking": ("blocked",),
    "error": ("error", "down"),
}
"""The kinds of symptom that show each."""


@dataclass(frozen=True)
class Reproduction:
    """The plan for making one case from one incident."""

    incident: Incident
    criterion: str | None
    database: BaseDatabase
    schema: str
    definitions: Mapping[str, Definition]

    @property
    def inputs(self) -> dict[str, object]:
        """All that the case is made from."""
        return {**self.database.inputs, "record": dict(self.incident.fields), "criterion": self.criterion}

    @property
    def name(self) -> str:
        """The case's name. It goes by content, so a record keeps its case when its file is sorted."""
        title = slug(self.incident.fields.get("title", ""), "incident")
        return f"{title}_{content_hash(self.inputs)[:6]}"

    @property
    def prompt(self) -> str:
        """The request to the model, with the playbook of the record's category, or else with all."""
        engine, own = self.database.engine, self.definitions.get(self.incident.category or "")
        wanted = [own] if own and engine in own.engines else [self.definitions[name] for name in CATEGORIES]
        return render(
            __package__,
            "reproduce.md",
            engine=get_engine(engine),
            record=self.incident.fields,
            fence=fence_for(*self.incident.fields.values()),
            criteria={self.criterion: CRITERIA[self.criterion]} if self.criterion else CRITERIA,
            playbooks=[one.on(engine) for one in wanted if engine in one.engines],
            schema=self.schema,
        )

    def job(self, batch: Batch) -> Job:
        """Return the job that makes the case."""
        author = Author(batch, "reproduce", self.name, self.inputs)
        return Job(self.name, lambda: self.prompt, partial(self._run, author))

    def _run(self, author: Author) -> Outcome:
        origin = f"from {self.incident.origin}"
        if author.is_done:
            return Outcome(self.name, "made", f"{origin}, by an earlier batch")
        author.batch.out.require_free(self.name)
        own = self.definitions.get(self.incident.category or "")
        keys = self.database.keys | {"category": own and own.categories[0]}

        def prove(draft: Draft) -> Draft:
            return author.prove(with_keys(draft, keys), self._violations)

        def case_of(draft: Draft) -> Case:
            if SPEC_FILE in draft:
                return author.unfinished(with_keys(draft, keys))
            return self.database.healthy(self.name, draft)

        task = WritingTask("case", self.prompt, case_of({}), {}, CASE_FILES, prove, case_of)
        proven, authorship = author.write(task)
        author.publish(proven, [authorship])
        return Outcome(self.name, "made", origin)

    def _violations(self, case: Case) -> list[str]:
        """Return the ways in which a case is not what the record asks for.

        `check` proves the symptoms that a case declares, but only up to one that stops the workload. So
        with those of a single criterion, what it observes is that criterion.
        """
        declared = {symptom.kind for symptom in case.spec.symptom} - {"check"}
        wanted = [self.criterion] if self.criterion else list(CRITERIA)
        problems = self.database.violations(case)
        if not declared or not any(declared <= set(CRITERIA[criterion]) for criterion in wanted):
            kinds = "; or ".join(f"{name}, as {' or '.join(CRITERIA[name])}" for name in wanted)
            found = " and ".join(sorted(declared)) or "none of these"
            problems.append(f"the symptom must be the incident's criterion ({kinds}), but it is {found}")
        return problems
