"""The options, checked and turned into the configurations of a run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar, get_args

import pytest

from pytest_diagbench.agents.kind import AgentKind
from pytest_diagbench.agents.registry import Registration, by_name, find_agent, installed_agents
from pytest_diagbench.backends.choice import BACKENDS
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.discovery import short_path
from pytest_diagbench.cases.schema import AccessLevel, AskedTask
from pytest_diagbench.cases.server_choice import parse_servers
from pytest_diagbench.cases.variants import parse_seeds
from pytest_diagbench.episode.budget import ChosenLimits, Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.capture import TIERS, Tier
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.verdict import MIN_SCORE
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.model_options import parse_settings, secrets_in
from pytest_diagbench.llm.models import Model, choose_judge, choose_models, default_name, environment, secrets
from pytest_diagbench.plugin import agent_settings, options, pytest_compat
from pytest_diagbench.results.stats.gate import CEILINGS
from pytest_diagbench.results.stats.settling import MOST_RERUNS
from pytest_diagbench.results.store.configuration import ConfigurationSettings, checked_label
from pytest_diagbench.results.store.redaction import redacted
from pytest_diagbench.results.store.rerun import model_flags, path_argument

Choice = TypeVar("Choice", bound=str)
_NOT_PART_OF_AN_ITEM = ("out", "seeds", "repeat", "shard", "fail-under", "baseline", "reruns", *CEILINGS)
_HOOK = "the hook pytest_diagbench_agents"


@dataclass(frozen=True)
class Configuration:
    """Everything that defines an item, except its case."""

    agent: str
    kind: AgentKind
    model: Model | None
    terms: Terms
    seed: int
    repeat: int
    settings: ConfigurationSettings = field(default_factory=ConfigurationSettings)
    build: Build | None = None
    """The server that was asked for, if any."""

    def on(self, build: Build) -> "Configuration":
        """Return this configuration on a server that was asked for."""
        return replace(self, build=build, settings=self.settings.on(build))

    @property
    def label(self) -> str:
        """The agent, model, settings and tier, as in `EpisodeRecord.configuration`."""
        return self.settings.name(self.agent, str(self.model or ""), self.terms.tier)

    def id_for(self, case: str) -> str:
        """Return the id of this configuration's episode of `case`."""
        parts = [case, self.agent, self.model, *self.settings.settings.split(), self.terms.tier]
        parts += [f"seed{self.seed}" if self.seed else "", f"try{self.repeat + 1}" if self.repeat else ""]
        return "-".join(str(part) for part in parts if part)


class Settings:
    """The run's options, checked. A bad one raises `UsageError`."""

    def __init__(self, config: pytest.Config, taken_spellings: frozenset[str] = frozenset()) -> None:
        self._config = config
        self._taken = taken_spellings
        self.here = config.invocation_params.dir
        self.backend = _choice("backend", options.value(config, "backend") or "auto", ["auto", *BACKENDS])
        self.tiers: list[Tier] = [
            _choice("tier", tier, TIERS) for tier in options.values(config, "tier") or ["full"]
        ]
        self.levels: list[AccessLevel] = [
            _choice("access", level, get_args(AccessLevel))
            for level in options.values(config, "access") or ["full"]
        ]
        self.builds = parse_servers(options.values(config, "server"))
        task = options.value(config, "task")
        has_steps, has_timeout = (options.value(config, name) for name in ("max-steps", "timeout"))
        self.terms = Terms(
            access=self.levels[0],
            tier=self.tiers[0],
            task=_choice("task", task, get_args(AskedTask)) if task else None,
            limits=ChosenLimits(
                steps=self._whole("max-steps", Limits.steps) if has_steps else None,
                seconds=self._number("timeout", Limits.seconds, 0.001, 1e7)
                if has_timeout is not None
                else None,
                telemetry=int(self._number("telemetry-budget", Limits.telemetry, 1000, 1e8)),
            ),
            min_score=self._number("min-score", MIN_SCORE, 0, 1),
        )
        self.seeds = parse_seeds(options.value(config, "seeds") or "0")
        self.repeat = self._whole("repeat", 1)
        self.fail_under = self._number("fail-under", 0, 0, 1) if options.value(config, "fail-under") else None
        given = [name for name in CEILINGS if options.value(config, name) is not None]
        self.ceilings = {name: self._whole(name, 0, least=0) for name in given}
        self.reruns = self._whole("reruns", MOST_RERUNS, least=0)
        self.out = options.value(config, "out")
        self.baseline = options.value(config, "baseline")
        self.resume = options.flag(config, "resume")
        if self.resume and not self.out:
            raise UsageError("--diag-resume needs the run's folder: add --diag-out=DIR")
        registered = _registered_agents(config)
        self.agents = {
            name: find_agent(name, self.here, registered, pytest_compat.capture_files)
            for name in options.values(config, "agent")
        }
        for kind in self.agents.values():
            kind.require()
        env = environment(self.here)
        tuning = agent_settings.model_options(config)
        self.models: list[Model] = []
        judge, urls = options.value(config, "judge"), options.values(config, "base-url")
        named, kinds = options.values(config, "model"), self.agents.values()
        self._models_are_named = bool(named)
        if any(kind.uses_model or (named and kind.accepts_model) for kind in kinds):
            if not named and "model" in taken_spellings:
                raise UsageError(
                    "this project has a --model of its own: name the agent's model with --diag-model"
                )
            chosen = pytest_compat.worker_input(config).get(options.DEFAULT_MODELS)
            names = (
                named or chosen or [default_name(env, kind.providers) for kind in kinds if kind.uses_model]
            )
            self.models = choose_models(names, urls, env, [judge] if judge else [], tuning)
        for name, kind in self.agents.items():
            if kind.uses_model and not any(model.provider in kind.providers for model in self.models):
                wanted = " or ".join(f"--diag-model={provider}/NAME" for provider in kind.providers)
                raise UsageError(f"--agent={name} can't use {', '.join(named)}: add {wanted}")
        if judge:
            others = [*options.values(config, "model"), *map(str, self.models)]
            self.terms = replace(self.terms, judge=choose_judge(judge, urls, env, others, tuning))
        agent_settings.require_a_model(config, self.models, self.terms.judge)
        efforts = options.values(config, "effort")
        self._tuned = [model.at_effort(effort) for model in self.models for effort in efforts] or self.models
        self._label = checked_label(options.value(config, "label"), secrets(env))
        # A header that tags requests with the label or the model's name is no secret.
        public = " ".join([self._label or "", *map(str, self.models), judge or ""])
        found = secrets(env, [*self.models, self.terms.judge])
        self.secrets = [*secrets(env), *(secret for secret in found if secret not in public)]
        given = options.values(config, "agent-option")
        self._agent_options = parse_settings("--diag-agent-option", given, env, self.secrets)
        agent_settings.check_agent_options(self.agents, self._agent_options)
        self.secrets = sorted({*self.secrets, *secrets_in(self._agent_options)}, key=len, reverse=True)
        self.terms = replace(self.terms, agent_options={one.name: one.value for one in self._agent_options})
        # A command line may hold a secret, and the name goes into ids, folders and the manifest.
        self.agents = {redacted(name, self.secrets): kind for name, kind in self.agents.items()}
        self.prices = self._prices()
        self.max_cost = self._number("max-cost", 0, 1e-6, 1e9) if options.value(config, "max-cost") else None
        if self.max_cost is not None:
            self._require_prices()

    def _prices(self) -> Prices:
        if handed := pytest_compat.worker_input(self._config).get(options.PRICES):
            return Prices.model_validate_json(handed)
        path = options.value(self._config, "prices")
        return Prices.load(self.here / Path(path).expanduser() if path else None)

    def _require_prices(self) -> None:
        """The user's own agents are left out, since they may report dollars themselves."""
        models = [one.model for one in self.configurations() if one.kind.uses_model] + [self.terms.judge]
        if unknown := sorted({str(model) for model in models if model and not self.prices.knows(model)}):
            raise UsageError(
                f"--diag-max-cost can't be held without the price of {', '.join(unknown)}: "
                "give it in a file with --diag-prices=FILE"
            )

    def cost_of(self, configuration: Configuration, episode: Episode) -> float | None:
        """Return the agent's dollars, or None. Of an agent that isn't ours, only what it reports is known."""
        replies, kind = episode.transcript.replies, configuration.kind
        if not (kind.trusted or kind.uses_model or replies):
            return None
        return self.prices.of_replies(replies, configuration.model)

    @property
    def trusted(self) -> bool:
        """Whether every agent of the run may work without a sandbox."""
        return bool(self.agents) and all(kind.trusted for kind in self.agents.values())

    def configurations(self, engine: str | None = None) -> list[Configuration]:
        """Return the configurations of an engine's cases, or else all that any case can have."""
        plain = self._combinations()
        named = [one.on(build) for build in self.builds if engine in (None, build.engine) for one in plain]
        return (named or plain) if engine else [*named, *plain]

    def _combinations(self) -> list[Configuration]:
        """Return every combination of agent, model, effort, access, tier, seed and try."""
        return [
            self._configuration(name, model, replace(self.terms, tier=tier, access=level), seed, repeat)
            for name, kind in self.agents.items()
            for model in self._models_of(kind)
            for level in self.levels
            for tier in self.tiers
            for seed in self.seeds
            for repeat in range(self.repeat)
        ]

    def _configuration(
        self, agent: str, model: Model | None, terms: Terms, seed: int, repeat: int
    ) -> Configuration:
        kind = self.agents[agent]
        own = agent_settings.options_of(kind, self._agent_options)
        terms = replace(terms, agent_options={one.name: one.value for one in own})
        return Configuration(
            agent,
            kind,
            model,
            terms,
            seed,
            repeat,
            ConfigurationSettings.of(model, own, self._label, terms.access),
        )

    def _models_of(self, kind: AgentKind) -> Sequence[Model | None]:
        takes_one = kind.uses_model or (kind.accepts_model and self._models_are_named)
        return [model for model in self._tuned if model.provider in kind.providers] if takes_one else [None]

    def rerun(self, folder: Path, configuration: Configuration) -> list[str]:
        """Return the words of the command that runs exactly one item again."""
        model = configuration.model
        matrix = {"agent": configuration.agent, "model": model, "tier": configuration.terms.tier}
        flags = [f"--{'diag-' * (name in self._taken)}{name}={text}" for name, text in matrix.items() if text]
        flags += [
            f"--diag-{name}={text}"
            for name, text in options.given(self._config)
            if name not in _NOT_PART_OF_AN_ITEM
        ]
        flags += [f"--diag-seeds={configuration.seed}"] if self.seeds != [0] else []
        flags += [
            f"--diag-agent-option={key}={text}" for key, text in configuration.settings.agent_options.items()
        ]
        flags += [f"--diag-access={configuration.terms.access}"] if self.levels != ["full"] else []
        flags += [f"--diag-server={configuration.build.name}"] if configuration.build else []
        flags += model_flags(model, configuration.terms.judge)
        flags += options.without_ini(self._config, (*_NOT_PART_OF_AN_ITEM, *options.MODEL_SETTINGS))
        return ["pytest", path_argument(str(short_path(folder, self.here))), *flags]

    def _number(self, name: str, default: float, least: float, most: float) -> float:
        text = options.value(self._config, name)
        try:
            number = float(default if text is None else text)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise UsageError(f"--diag-{name} must be a number from {least:,.10g} to {most:,.10g}, not {text}")
        return number

    def _whole(self, name: str, default: int, least: int = 1) -> int:
        text = options.value(self._config, name) or str(default)
        if not text.isdecimal() or int(text) < least:
            raise UsageError(f"--diag-{name} must be a whole number, {least} or more, not {text}")
        return int(text)


def _choice(name: str, text: str, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if text == choice:
            return choice
    raise UsageError(f"--diag-{name} must be one of {', '.join(choices)}, not {text}")


def _registered_agents(config: pytest.Config) -> Mapping[str, Registration]:
    """Return the agents that installed packages and the hook `pytest_diagbench_agents` have named."""
    if not options.values(config, "agent"):
        return {}
    found = list(installed_agents())
    try:
        answers = config.hook.pytest_diagbench_agents(config=config)
    except Exception as error:
        raise UsageError(f"{_HOOK} failed: {error!r}") from None
    for agents in answers:
        if not isinstance(agents, Mapping):
            raise UsageError(f"{_HOOK} returned a {type(agents).__name__}; return a dict of agents by name")
        found += [Registration(name, agent, _HOOK) for name, agent in agents.items()]
    return by_name(found)
