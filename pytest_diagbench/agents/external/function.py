"""The user's own Python function as an agent: `module:callable`, and the names that they register."""

import inspect
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import psutil

from pytest_diagbench.agents.external.model_access import sdk_variables, with_relay
from pytest_diagbench.agents.external.output_limit import CapturedOutput, CaptureFiles, limited_printing
from pytest_diagbench.agents.external.subprocess_runner import Reaper
from pytest_diagbench.agents.kind import AgentKind
from pytest_diagbench.episode.agent_thread import OwnAgent, supervise
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.submission_parser import accept
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import HarnessError, UsageError
from pytest_diagbench.llm.models import KEY_VARIABLES, Model

_FORM = "an agent is called as agent(brief, tools), and also gets `model` if it has a parameter of that name"


def import_function(target: str, here: Path, origin: str) -> object:
    """Import and return what `module:callable` names. `origin` begins each error."""
    module, _, attribute = target.partition(":")
    if module.endswith(".py") or not all(p.isidentifier() for p in f"{module}.{attribute}".split(".")):
        raise UsageError(f"{origin}: write module:callable, as in my_package.agent:run, and not a path")
    # It stays, for the imports that the agent makes as it runs.
    if str(here) not in sys.path:
        sys.path.insert(0, str(here))
    try:
        return pkgutil.resolve_name(target)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise UsageError(f"{origin}: there is no module {error.name} in {here}, nor installed") from None
        if isinstance(error, AttributeError) and module in sys.modules:
            file = getattr(sys.modules[module], "__file__", None) or module
            raise UsageError(f"{origin}: {file} has no {attribute}") from None
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
        where = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        raise UsageError(
            f"{origin}: importing {module} failed{where}: {type(error).__name__}: {error}"
        ) from None


def function_kind(function: object, origin: str, capture_files: CaptureFiles) -> AgentKind:
    """Return the kind of a user's function, or raise `UsageError` if it can't be called as an agent."""
    if not callable(function):
        raise UsageError(f"{origin}: this is a {type(function).__name__}, and can't be called; {_FORM}")
    if inspect.isclass(function):
        raise UsageError(f"{origin}: this is a class, so name a function or an instance; {_FORM}")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise UsageError(f"{origin}: this is a generator; return the submission, and don't yield")
    takes_model = _takes_model(function, origin)

    def with_its(model: Model | None) -> Agent:
        given = partial(function, model=model) if takes_model else function
        return _supervised(given, capture_files, _variables(model))

    return AgentKind(lambda case, model: with_relay(with_its, model), accepts_model=True)


def _variables(model: Model | None) -> dict[str, str]:
    """A key that is set stays, for a client that the agent points at the provider itself."""
    variables = sdk_variables(model) if model else {}
    if model and os.environ.get(name := KEY_VARIABLES[model.provider], "").strip():
        del variables[name]
    return variables


def _takes_model(function: Callable[..., object], origin: str) -> bool:
    try:
        signature = inspect.signature(function)
    except ValueError:
        return False  # Compiled code may not say what it takes.
    takes_model = "model" in signature.parameters
    try:
        signature.bind(None, None, **({"model": None} if takes_model else {}))
    except TypeError as error:
        raise UsageError(
            f"{origin}: it takes ({', '.join(signature.parameters)}): {error}; {_FORM}"
        ) from None
    return takes_model


def _supervised(function: OwnAgent, capture_files: CaptureFiles, variables: Mapping[str, str]) -> Agent:
    """Return an agent that holds `function` to the limits on time, output and child processes.

    The environment, the streams and the children are the process's, which runs one item at a time.
    """

    def agent(brief: Brief, tools: Tools) -> Submission | None:
        earlier = set(psutil.Process().children())
        try:
            reaper = Reaper()
        except OSError as error:
            raise HarnessError(f"could not start the process that watches the agent's own: {error}") from None
        before = {name: os.environ[name] for name in variables if name in os.environ}
        os.environ.update(reaper.mark, **variables)
        captured = CapturedOutput(capture_files())
        try:
            with limited_printing(sys.stdout, sys.stderr):
                returned = supervise(function, brief, tools, captured.alarm)
        except BaseException:
            reaper.end(also=set(psutil.Process().children()) - earlier)
            raise
        finally:
            # After a clean return they may be helpers that the next episode needs.
            reaper.release()
            captured.trim()
            for variable in (*reaper.mark, *variables):
                os.environ.pop(variable, None)
            os.environ.update(before)
        return accept(returned, tools.transcript)

    return agent
