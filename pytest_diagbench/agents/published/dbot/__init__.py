"""`dbot`: the D-Bot (DB-GPT) method. `docs/reference/published-methods.md` lists the departures."""

from pytest_diagbench.agents.published.dbot.method import dbot

__all__ = ["dbot"]
