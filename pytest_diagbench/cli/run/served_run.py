"""What `diagbench mcp` and `diagbench play` share: serving episodes to an agent that we don't start."""

import argparse
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, get_args

from pytest_diagbench.agents.mcp.client_agent import ClientAgent
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.discovery import short_path
from pytest_diagbench.cases.schema import AccessLevel, AskedTask
from pytest_diagbench.cases.server_choice import on_server
from pytest_diagbench.cli.options import chosen_builds, declare_backend, declare_server
from pytest_diagbench.episode.agent_thread import SelfTimed
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import ChosenLimits, Limits
from pytest_diagbench.episode.judging import require_gradable
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.capture import TIERS
from pytest_diagbench.errors import DiagbenchError, Unsupported, UsageError
from pytest_diagbench.grading.verdict import MIN_SCORE
from pytest_diagbench.llm.models import environment, secrets
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.store.configuration import (
    ConfigurationSettings,
    checked_label,
    settings_options,
)
from pytest_diagbench.results.store.describing import detail_of, new_manifest
from pytest_diagbench.results.store.record import ScoreDetail
from pytest_diagbench.results.store.redaction import redacted, redacted_episode
from pytest_diagbench.results.store.rerun import path_argument
from pytest_diagbench.results.store.run_folder import RESULT_FILE, RunFolder

LONGEST_SECONDS = 10_000_000


def declare_serving(parser: argparse.ArgumentParser, command: str) -> None:
    """Add the options that `ServedRun.of` reads."""
    add = parser.add_argument
    add("--name", default=command, help="what the stored run calls the agent (default: %(default)s)")
    add("--label", "--diag-label", help="a word that is added to that name, such as the model that plays")
    add("--task", "--diag-task", choices=get_args(AskedTask), help="default: the case's own")
    add("--tier", "--diag-tier", choices=TIERS, default="full", help="default: full")
    add(
        "--max-steps",
        "--diag-max-steps",
        metavar="N",
        type=int,
        help=f"tool calls (default: {Limits.steps}, or an outage's own)",
    )
    add(
        "--timeout",
        "--diag-timeout",
        metavar="SECONDS",
        type=float,
        help=f"from the brief (default: {Limits.seconds:g}, or an outage's own)",
    )
    add(
        "--min-score",
        "--diag-min-score",
        metavar="SCORE",
        type=float,
        default=MIN_SCORE,
        help="from 0 to 1 (default: %(default)s)",
    )
    add("--access", "--diag-access", choices=get_args(AccessLevel), default="full", help="default: full")
    declare_server(parser)
    declare_backend(parser)


def require_seconds(option: str, seconds: float) -> None:
    """Refuse a span of time that no timer can wait for."""
    if not 0 < seconds <= LONGEST_SECONDS:
        raise UsageError(f"{option} must be above 0 and at most {LONGEST_SECONDS:,}, not {seconds:g}")


def require_free(out: Path) -> Path:
    """Return the absolute path of `-o`, unless it holds a run or can't be written."""
    path = out.expanduser().absolute()
    if (path / RESULT_FILE).exists():
        raise UsageError(f"{path} holds a run already; give -o another folder")
    nearest = next(one for one in (path, *path.parents) if one.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"can't write to {path}; give -o another folder")
    return path


@dataclass(frozen=True)
class ServedEpisode:
    """An episode in its stored form, with no secret in it."""

    detail: ScoreDetail
    files: Mapping[str, str]

    @property
    def outcome(self) -> str:
        """The verdict with its reasons, or why there is none."""
        verdict, record = self.detail.verdict, self.detail.episode
        if verdict is None:
            return record.reason
        ending = [("agent", record.ending)] if record.ending else []
        return (
            f"{'PASSED' if verdict.passed else 'FAILED'} with {verdict.score:.2f}: {verdict.explain(*ending)}"
        )


@dataclass(frozen=True)
class ServedRun:
    """The conditions under which a command serves its episodes, and the names that they are stored under."""

    command: tuple[str, ...]
    """Its words after `diagbench`."""
    agent: str
    settings: ConfigurationSettings
    unconfined: str
    """Why the agent could read the answers."""
    backend: str
    terms: Terms
    here: Path
    secrets: Sequence[str] = field(repr=False)
    builds: Sequence[Build] = ()

    @classmethod
    def of(cls, options: argparse.Namespace, command: tuple[str, ...], unconfined: str) -> Self:
        """Check the options of `declare_serving`."""
        if options.max_steps is not None and options.max_steps < 1:
            raise UsageError(f"--max-steps must be 1 or more, not {options.max_steps}")
        if options.timeout is not None:
            require_seconds("--timeout", options.timeout)
        if not 0 <= options.min_score <= 1:
            raise UsageError(f"--min-score must be a number from 0 to 1, not {options.min_score:g}")
        if not (options.name.strip() and options.name.isprintable()):
            raise UsageError(f"--name must be printable text, not {options.name!r}")
        limits = ChosenLimits(options.max_steps, options.timeout)
        terms = Terms(options.tier, options.task, limits, options.min_score, access=options.access)
        keys = secrets(environment(Path.cwd()))
        settings = ConfigurationSettings(label=checked_label(options.label, keys), access=options.access)
        name = redacted(options.name, keys)
        return cls(
            command,
            name,
            settings,
            unconfined,
            options.backend,
            terms,
            Path.cwd(),
            keys,
            chosen_builds(options),
        )

    def require_gradable(self, case: Case) -> None:
        """Refuse an episode that only a judge can grade."""
        remedy = (
            "This command has none: use --task=repair, or run the case with pytest and --diag-judge=MODEL"
        )
        require_gradable(case, self.terms.task, self.terms.judge, remedy)

    def reserve(self, out: Path, seeds: Sequence[int], *, planned: int) -> RunFolder:
        """Create the run's folder, so that a failure to write shows before an episode."""
        matrix = {"agents": [self.agent], "models": [], "tiers": [self.terms.tier], "seeds": list(seeds)}
        options = {
            **matrix,
            **settings_options([(None, self.settings.on(build)) for build in (None, *self.builds)]),
            "backend": self.backend,
            "repeat": 1,
        }
        folder = RunFolder(require_free(out), new_manifest(self.terms, options, planned=planned))
        folder.reserve()
        return folder

    def serve(self, case: Case, seed: int, client: ClientAgent, progress: Progress) -> ServedEpisode:
        """Run an episode with `client` as its agent. A failure of ours is returned as an error."""
        started, cache, case = time.monotonic(), Cache.default(), on_server(case, self.builds)
        is_live = task_of(case, self.terms.task) != "rca"
        # No agent reaches the server of a capture.
        bench = Bench(
            lambda: choose_backend(self.backend, cache, progress, trusted=not is_live, builds=self.builds),
            cache,
            progress,
        )
        episode: Episode | None = None
        fields: dict[str, object] = {}
        try:
            with Episode(bench, case, self.terms, seed=seed) as planned:
                episode = planned.open()
                episode.run(SelfTimed(client.agent))
        except Exception as error:
            fields["status"] = "skipped" if isinstance(error, Unsupported) else "error"
            fields["reason"] = str(error) if isinstance(error, DiagbenchError) else repr(error)
        if episode and episode.verdict:
            fields = {"status": "scored", "reason": episode.verdict.headline}
        fields["backend"] = bench.backend.name if is_live and bench.has_chosen else None
        return self._stored(case, seed, episode, time.monotonic() - started, fields)

    def failed(self, case: Case, seed: int, reason: str) -> ServedEpisode:
        """Return an episode of which nothing is known but the cause of its error."""
        return self._stored(case, seed, None, 0.0, {"status": "error", "reason": reason})

    def _stored(
        self, case: Case, seed: int, episode: Episode | None, seconds: float, fields: Mapping[str, object]
    ) -> ServedEpisode:
        case = on_server(case, self.builds)
        settings = self.settings.on(case.chosen_build)
        parts = [
            case.name,
            self.agent,
            *settings.settings.split(),
            self.terms.tier,
            f"seed{seed}" if seed else "",
        ]
        names = {
            "id": "-".join(filter(None, parts)),
            "case": case.name,
            "agent": self.agent,
            "model": None,
            "seed": seed,
            "unconfined": self.unconfined,
            **settings.settings_fields(),
        }
        detail = detail_of(case, self.terms, episode, seconds, {**names, **fields})
        detail = detail.model_copy(update={"rerun": self._rerun(case, seed)})
        files = episode.files() if episode else {}
        return ServedEpisode(*redacted_episode(detail, files, self.secrets))

    def _rerun(self, case: Case, seed: int) -> tuple[str, ...]:
        terms, usual = self.terms, Terms()
        flags = {
            "name": (self.agent, self.command[0]),
            "label": (self.settings.label, None),
            "seed": (seed, 0),
            "task": (terms.task, usual.task),
            "tier": (terms.tier, usual.tier),
            "max-steps": (terms.limits.steps, usual.limits.steps),
            "timeout": (terms.limits.seconds, usual.limits.seconds),
            "min-score": (terms.min_score, usual.min_score),
            "access": (terms.access, usual.access),
            "server": (case.chosen_build and case.chosen_build.name, None),
            "backend": (self.backend, "auto"),
        }
        given = (f"--{name}={value}" for name, (value, default) in flags.items() if value != default)
        path = path_argument(str(short_path(case.folder.absolute(), self.here)))
        return ("diagbench", *self.command, path, *given)
