"""`react`: a model reasons, calls a tool and reads the result, until it submits."""

from importlib.resources import files

from pytest_diagbench.agents.kind import with_instructions
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import SystemEvent
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.llm.loop import Ending, run_loop
from pytest_diagbench.llm.models import Model


def system_prompt() -> str:
    """Return what the model is told before the brief."""
    return files(__package__).joinpath("prompts/react.md").read_text(encoding="utf-8")


def react(model: Model) -> Agent:
    """Return an agent that lets `model` call the episode's tools until it submits."""
    prompt = system_prompt()

    def agent(brief: Brief, tools: Tools) -> None:
        transcript, system = tools.transcript, with_instructions(prompt, brief)
        transcript.add(SystemEvent(system))
        ending = run_loop(
            model,
            system,
            brief.prompt,
            tools,
            transcript.record,
        )
        transcript.ending = None if ending is Ending.FINISHED else str(ending)

    return agent
