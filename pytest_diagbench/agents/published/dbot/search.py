"""One expert's tree search: rollouts that branch where reflection points, and a vote on their findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from pytest_diagbench.agents.published.conclusion import LONGEST_QUOTE, DiagnosisForm
from pytest_diagbench.agents.published.dbot.experts import experts
from pytest_diagbench.agents.published.dbot.instruments import Instrument, InstrumentSet
from pytest_diagbench.agents.published.stages import Form, Stage, StageRunner, quoted
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.llm.tools import Observation

ROLLOUTS = 2
DEPTH = 6
VOTERS = 3
# Out of 10. A step that reflection rates lower is not worth building on.
_PROMISING = 5
_LONGEST_CALL = 1000


class ExpertFinding(DiagnosisForm):
    """End your investigation with what you found. Give no causes if none lies in your field."""

    tool = "conclude"


class Reflection(Form):
    """Judge an investigation, so that the next one does better."""

    tool = "reflect"
    lesson: str = Field(description="What is unproven or was overlooked, and what to try next.")
    scores: list[float] = Field(
        default=[], description="For each step in order, 0 to 10: how promising a point it is to go on from."
    )


class Vote(Form):
    """Choose the finding that the evidence supports best."""

    tool = "vote"
    reason: str = ""
    choice: int = Field(description="Its number.")


@dataclass(eq=False)
class Node:
    """An instrument's call and what it showed. The root has neither."""

    parent: "Node | None" = None
    call: str = ""
    seen: str = ""
    value: float = 0
    children: list["Node"] = field(default_factory=list)

    def path(self) -> list["Node"]:
        """Return the nodes from below the root down to this one."""
        return [*self.parent.path(), self] if self.parent else []

    def descendants(self) -> Iterator["Node"]:
        """Yield every node below this one, depth first."""
        for child in self.children:
            yield child
            yield from child.descendants()


@dataclass(frozen=True)
class Share:
    """What one expert may use: all but `leave` steps, and all but `keep` of the episode's time."""

    leave: int
    keep: float


class Search:
    """One expert's tree search."""

    def __init__(self, stages: StageRunner, instruments: InstrumentSet, name: str, share: Share) -> None:
        self._stages, self._instruments, self._name, self._share = stages, instruments, name, share
        self._expert = experts()[name]
        chosen = stages.brief.options
        self._rollouts = int(chosen.get("rollouts", ROLLOUTS))
        self._depth = int(chosen.get("depth", DEPTH))
        self._voters = int(chosen.get("voters", VOTERS))
        self._root = Node()
        self._lesson = ""
        self._leaves: list[tuple[Node, ExpertFinding]] = []

    def run(self) -> ExpertFinding | None:
        """Roll out, reflect and vote, and return the winning finding, if there is any."""
        for later in reversed(range(self._rollouts)):
            spare = max(self._stages.tools.steps_left - self._share.leave, 0)
            # The first rollout starts from nothing, so it gets the larger part.
            leaf, finding = self._roll_out(self._select(), self._share.leave + spare * later // (later + 2))
            if finding:
                self._leaves.append((leaf, finding))
            elif not self._root.children:
                break  # There is nothing to reflect on, and the same request would fare no better.
            if later:
                self._reflect(leaf, finding)
        return self._vote()

    def _select(self) -> Node:
        """Return the best-rated node, the shallowest among equals."""
        promising = (node for node in self._root.descendants() if node.value >= _PROMISING)
        return max(promising, key=lambda node: node.value, default=self._root)

    def _roll_out(self, start: Node, leave: int) -> tuple[Node, ExpertFinding | None]:
        tip = start

        def use(call: Instrument) -> Observation:
            nonlocal tip
            seen = self._instruments.use(call, self._expert, leave)
            tip.children.append(Node(tip, str(call)[:_LONGEST_CALL], seen.text))
            tip = tip.children[-1]
            return seen

        forms = self._instruments.forms_of(self._expert)
        prompt = self._prompt(
            "investigate",
            instruments=[form.tool for form in forms],
            calls=self._depth,
            steps=max(self._stages.tools.steps_left - leave, 0),
            path=self._shown(start) if start.parent else "",
            tried=[child.call for child in start.children],
            earlier=[finding for _, finding in self._leaves],
            lesson=self._lesson,
        )
        stage = Stage(
            "investigate",
            ExpertFinding,
            prompt,
            self._name,
            self._share.keep,
            objection=lambda finding: finding.unknown_codes(self._stages.brief.catalogue),
            instruments=dict.fromkeys(forms, use),
            calls=self._depth,
        )
        finding = self._stages.run(stage).answer
        return tip, finding

    def _reflect(self, leaf: Node, finding: ExpertFinding | None) -> None:
        prompt = self._prompt("reflect", path=self._shown(leaf), finding=finding)
        stage = Stage("reflect", Reflection, prompt, self._name, self._share.keep)
        if reflection := self._stages.run(stage).answer:
            self._lesson = reflection.lesson[:LONGEST_QUOTE]
            for node, score in zip(leaf.path(), reflection.scores, strict=False):
                node.value = score

    def _vote(self) -> ExpertFinding | None:
        """Return the majority's finding. A tie goes to the later, which had the reflection to learn from."""
        count = len(self._leaves)
        votes: Counter[int] = Counter()
        for voter in range(self._voters if count > 1 else 0):
            # Models favour a position, so each voter sees another order.
            order = [(voter + n) % count for n in range(count)]
            if (choice := self._ballot([self._leaves[n] for n in order])) is None:
                break
            votes[order[choice]] += 1
            if votes[order[choice]] > self._voters // 2:
                break
        return self._leaves[max(range(count), key=lambda n: (votes[n], n))][1] if count else None

    def _ballot(self, leaves: Sequence[tuple[Node, ExpertFinding]]) -> int | None:
        def objection(vote: Vote) -> str:
            return "" if 1 <= vote.choice <= len(leaves) else f"choose a number from 1 to {len(leaves)}"

        prompt = self._prompt("vote", leaves=[(self._shown(leaf), finding) for leaf, finding in leaves])
        vote = self._stages.run(Stage("vote", Vote, prompt, self._name, self._share.keep, objection)).answer
        return vote.choice - 1 if vote and not objection(vote) else None

    def _shown(self, leaf: Node) -> str:
        steps = {f"Step {n}: {node.call}": node.seen for n, node in enumerate(leaf.path(), 1)}
        return quoted(steps, self._stages.brief.limits.telemetry // 4)

    def _prompt(self, stage: str, **values: object) -> str:
        return render(__package__, f"{stage}.md", name=self._name, expert=self._expert, **values)
