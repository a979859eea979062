"""The real Codex and Claude Code against the scripted endpoint."""

from dataclasses import dataclass

from pytest_diagbench.agents.coding import claude_code, codex
from pytest_diagbench.agents.coding.program import Program
from pytest_diagbench.agents.coding.run import run_program
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.llm.models import Model
from tests.support.endpoint import Call, Endpoint

KEY = "sk-planted-0123456789"
PROGRAMS = {program.name: program for program in (codex.PROGRAM, claude_code.PROGRAM)}
DIAGNOSIS = {"causes": [{"code": "idle_in_transaction", "objects": ["seats"]}], "report": "A desk held it."}
# Nearly as long as an observation may be, in characters that take three bytes.
LOG = "".join(f"{number:03} {'座' * 70}\n" for number in range(190))


def ours(request, name, arguments):
    """A call of one of our tools, as the CLI that sent `request` names it."""
    if request.api == "messages":
        return Call(f"mcp__diagbench__{name}", arguments)
    return Call(name, arguments, namespace="mcp__diagbench")


def read_the_log(request):
    return ours(request, "read_telemetry", {"file": "server.log"})


def submit(request):
    return ours(request, "submit", DIAGNOSIS)


@dataclass
class Desk:
    """An `rca` brief with its real tools, which need no server."""

    brief: Brief
    tools: Tools

    @classmethod
    def of(cls, ticket="Booking a seat hangs.", **limits):
        catalogue, telemetry = {"idle_in_transaction": "Left open."}, {"server.log": LOG}
        brief = Brief(
            "rca", "postgres", ticket, "SELECT 1;", "", False, catalogue, telemetry, Limits(**limits)
        )
        return cls(brief, Tools(brief, None, Transcript()))

    @property
    def transcript(self):
        return self.tools.transcript

    def run(self, program: Program, script, model="scripted"):
        """The requests that reached the model."""
        with Endpoint(script) as endpoint:
            self.requests = endpoint.requests
            scripted = Model(program.provider, model, endpoint.url, KEY, max_retry_wait=0)
            run_program(program, scripted, self.brief, self.tools)
        return self.requests
