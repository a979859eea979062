"""What a batch's models cost, and the limit on it."""

import json
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.episode.budget import Budget
from pytest_diagbench.episode.events import ModelEvent
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import CostCapped
from pytest_diagbench.llm.cost.meter import CostMeter
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.models import Model

SPENT_FILE = "spent.jsonl"


class BatchCost:
    """What a batch has spent on models, with its cap."""

    def __init__(self, prices: Prices, cap: float | None) -> None:
        self.prices = prices
        self.till = CostMeter(cap)
        self.dollars: list[float | None] = []
        """The cost of each reply, including those before a resume."""

    def recall(self, work: Path) -> None:
        """Count what a job spent before."""
        path = work / SPENT_FILE
        for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else ():
            with suppress(ValueError):  # A line that a kill cut short.
                self.spend(json.loads(line)["dollars"])

    def spend(self, dollars: float | None) -> str | None:
        """Count one reply's cost, and return why no more may be spent, if that is so."""
        self.dollars.append(dollars)
        return self.till.report(dollars).capped

    def require_funds(self) -> None:
        """Raise `CostCapped` if the cap is reached."""
        if capped := self.till.status.capped:
            raise CostCapped(capped)

    def watch(self, work: Path, model: Model | None, transcript: Transcript, budget: Budget) -> None:
        """Pay for each reply as it comes, and halt the conversation once the money is gone."""

        def pay(event: ModelEvent) -> None:
            dollars = self.prices.of_replies([event], model)
            with (work / SPENT_FILE).open("a", encoding="utf-8") as file:
                file.write(json.dumps({"format": 1, "dollars": dollars}) + "\n")
            if capped := self.spend(dollars):
                budget.halt(CostCapped(capped))

        self.require_funds()
        transcript.on_reply = pay
