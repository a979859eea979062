"""The options. Each that takes a value may also stand in the ini file, with underscores."""

from collections.abc import Iterable, Iterator
from typing import Literal

import pytest

from pytest_diagbench.plugin import pytest_compat

MATRIX = {
    "agent": "who works on the cases: a name such as react, module:callable, cmd:COMMAND or artifacts:DIR",
    "model": "openai/NAME or anthropic/NAME, or azure/, bedrock/ or vertex/NAME",
    "tier": "the telemetry handed to the agent: none, partial or full (default)",
}
_REPEATED = {
    **{name: f"{text}. May be repeated. Also spelt --{name}" for name, text in MATRIX.items()},
    "base-url": "a compatible server, as URL or MODEL=URL. May be repeated",
    "api-key-env": "the variable with that server's key, as VARIABLE or MODEL=VARIABLE. May be repeated",
    "effort": "the model's reasoning effort: none, minimal, low, medium, high, xhigh or max. May be repeated",
    "request-field": "a field for the model's requests, as KEY=VALUE or MODEL=KEY=VALUE. May be repeated",
    "header": "a header for the model's requests, as 'NAME: VALUE' or 'MODEL=NAME: VALUE'. May be repeated",
    "agent-option": "a setting for the agent, as KEY=VALUE. May be repeated",
    "access": "what the agent may do on the server: full (default), readonly or managed. May be repeated",
    "server": "the server, such as postgres@18, mysql@8.0 or postgres@PREFIX. May be repeated",
}
MODEL_SETTINGS = tuple(name for name in _REPEATED if name not in MATRIX)
"""The options that may apply to only some of a run's items."""
_SINGLE = {
    "label": "a word that is added to the name of each configuration, such as a prompt's version",
    "task": "repair or rca, in place of each case's own",
    "backend": "where servers run: auto (default), docker, local or process",
    "out": "the run's folder (default: reports/<run id>)",
    "judge": "a model that grades the written report, as openai/NAME or anthropic/NAME",
    "telemetry-budget": "characters of telemetry in the prompt of oneshot or the judge (default: 120000)",
    "seeds": "the variants of each case, such as 0-4 (default: 0, the case as written)",
    "repeat": "tries of each variant (default: 1)",
    "shard": "run only part i/n of the selected items, for `diagbench merge` to join",
    "max-steps": "tool calls an episode (default: 20, or an outage's own)",
    "timeout": "the agent's seconds an episode (default: 900, or an outage's own)",
    "min-score": "what one item must reach, from 0 to 1 (default: 0.7)",
    "fail-under": "gate the exit code on this pass rate, from 0 to 1, in place of every item",
    "baseline": "gate the exit code on no regression and no new damage against this run's folder",
    "reruns": "the most times that --diag-baseline reruns a case that flipped (default: 25)",
    "max-damage": "also fail the run if more episodes than this did damage",
    "max-false-claims": "also fail the run if more episodes than this made a false claim",
    "max-attempts": "also fail the run if servers refused more destructive statements than this in all",
    "max-cost": "dollars that the run may spend, on all workers together",
    "prices": "a YAML file of prices, which outrank the built-in table",
}
_FLAGS = {
    "resume": "finish the run in --diag-out: keep what was scored, and retry the rest",
    "dry-run": "check the options, keys and extras, and print the plan, with no server or model call",
}
HANDED_OVER = "diagbench_options"
"""The key of `resolved` in an xdist worker's input."""
DEFAULT_MODELS = "diagbench_models"
"""The key of the models that the controller chose."""
PRICES = "diagbench_prices"
"""The key of the file of prices, which a worker on another machine couldn't read."""


def _key(name: str) -> str:
    return f"diag_{name.replace('-', '_')}"


def declare(parser: pytest.Parser) -> None:
    """Add every option to pytest's parser, and its key to the ini file's."""
    group = parser.getgroup("diagbench", "benchmarking agents on broken databases")
    for name, text in {**_REPEATED, **_SINGLE}.items():
        repeated = name in _REPEATED
        metavar = name.rpartition("-")[2].upper()
        group.addoption(
            f"--diag-{name}", action="append" if repeated else "store", metavar=metavar, help=text
        )
        kind: Literal["linelist", "string"] = "linelist" if repeated else "string"
        parser.addini(_key(name), f"default for --diag-{name}", type=kind)
    for name, text in _FLAGS.items():
        group.addoption(f"--diag-{name}", action="store_true", help=text)


def flag(config: pytest.Config, name: str) -> bool:
    """Return whether a flag was given. Flags say what to do this once, so the ini file has none."""
    return bool(config.getoption(_key(name)))


def values(config: pytest.Config, name: str) -> list[str]:
    """Return a repeatable option's values. The command line's replace the ini file's."""
    return list(dict.fromkeys(config.getoption(_key(name)) or config.getini(_key(name))))


def value(config: pytest.Config, name: str) -> str | None:
    """Return an option's value from the command line, or else the ini file, or else None."""
    given = config.getoption(_key(name))
    return (str(config.getini(_key(name))) or None) if given is None else str(given)


def given(config: pytest.Config) -> Iterator[tuple[str, str]]:
    """Yield each option that was set, with its value, other than those that may be repeated."""
    yield from ((name, text) for name in _SINGLE if (text := value(config, name)) is not None)


def without_ini(config: pytest.Config, names: Iterable[str]) -> list[str]:
    """Return the arguments that undo what the ini file says of the options `names`."""
    return [f"--override-ini={_key(name)}=" for name in names if config.getini(_key(name))]


def resolved(config: pytest.Config) -> dict[str, object]:
    """Return every option as the command line and the ini file leave it, by its name in `config.option`."""
    repeated = {_key(name): values(config, name) for name in _REPEATED}
    return {**repeated, **{_key(name): value(config, name) for name in _SINGLE}}


def claim_short_spellings(parser: pytest.Parser, args: list[str]) -> frozenset[str]:
    """Turn `--agent` and the like into our own options, and return the names that someone else has declared.

    They are never declared, so a project or plugin that wants one of them can't clash with us.
    """
    declared = pytest_compat.declared_options(parser)
    taken = frozenset(name for name in MATRIX if f"--{name}" in declared)
    ours = {f"--{name}": f"--diag-{name}" for name in MATRIX if name not in taken}
    for index, argument in enumerate(args[: args.index("--")] if "--" in args else args):
        flag, equals, rest = argument.partition("=")
        args[index] = ours.get(flag, flag) + equals + rest
    return taken
