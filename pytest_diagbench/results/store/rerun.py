"""The command that runs one episode again."""

import re
import shlex
from collections.abc import Iterator, Sequence

from pytest_diagbench.llm.models import JUDGE_KEY_VARIABLE, Model
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail

_NAMES = ("agent", "model", "effort", "label", "server")
_TERMS = ("task", "max_steps", "timeout", "min_score", "telemetry_budget", "judge")
_SERVED_TERMS = ("task", "max_steps", "timeout")
_FOR_EVERY_MODEL = ("--diag-base-url", "--diag-api-key-env", "--diag-header")
"""Without a model's name, as they stand in a run that has no judge, these would reach a new judge too."""


def shell_line(words: Sequence[str]) -> str:
    """Quote a command as one line that bash and zsh read back as the same words."""
    return " ".join(shlex.quote(word) if word.isprintable() else _with_escapes(word) for word in words)


def _with_escapes(word: str) -> str:
    """A control character can be neither shown nor copied, so it is written as `$'\\x1b'`."""
    data = word.encode(errors="surrogatepass")
    return "$'" + "".join(chr(b) if 32 <= b < 127 and b not in b"'\\!" else f"\\x{b:02x}" for b in data) + "'"


def path_argument(path: str) -> str:
    """Return a path that pytest takes for neither an option nor a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def model_flags(model: Model | None, judge: Model | None) -> Iterator[str]:
    """Yield the flags that reach an item's model and judge again. A secret stands as `${VARIABLE}`."""
    if model:
        yield from [f"--diag-effort={model.effort}"] if model.effort else []
        yield from (f"--diag-request-field={one.name}={one.shown}" for one in model.request_fields)
    if judge:
        yield from (f"--diag-request-field={judge}={one.name}={one.shown}" for one in judge.request_fields)
    # The agent's comes last, so that it stands if the two are one model.
    models = {str(one): one for one in (judge, model) if one}
    for name, one in sorted(models.items()):
        # A bare value would serve the judge too.
        prefix = f"{name}=" if judge else ""
        if one.base_url:
            query = f"?api-version={one.api_version}" if one.api_version else ""
            yield f"--diag-base-url={prefix}{one.base_url}{query}"
        if one.key_variable not in (None, JUDGE_KEY_VARIABLE):
            # With the name of a model that is the judge too, it would outrank the judge's own key.
            is_both = model and judge and len(models) == 1
            yield f"--diag-api-key-env={'' if is_both else prefix}{one.key_variable}"
        yield from (f"--diag-header={prefix}{header.name}: {header.shown}" for header in one.headers)


def rebuilt_command(episode: EpisodeRecord, manifest: Manifest) -> list[str]:
    """Return the command of an episode that stored none, from its record and its run's manifest.

    A manifest has no base URL and no case's folder, so the case is picked from the run's paths with `-k`.
    """
    parts = manifest.parts or (manifest,)
    own = [part for part in parts if episode.agent in part.options.get("agents", ())] or parts
    tier = f"--diag-tier={episode.tier}"
    if all(part.planned == 1 and not (part.selection or part.shard) for part in own):
        served = [f"--name={episode.agent}", tier, f"--seed={episode.seed}", *_flags(manifest, _SERVED_TERMS)]
        return ["diagbench", "mcp", path_argument(episode.case), *served]
    paths = {path.partition("::")[0] for part in own for path in part.selection.get("the path", "").split()}
    return [
        *("pytest", *map(path_argument, sorted(paths)), "-k", _keyword(episode)),
        *(f"--diag-{name}={value}" for name in _NAMES if (value := getattr(episode, name))),
        *(f"--diag-agent-option={name}={value}" for name, value in episode.agent_options.items()),
        *(f"--diag-request-field={name}={value}" for name, value in episode.request_fields.items()),
        *([f"--diag-access={episode.access}"] if episode.access != "full" else []),
        *(tier, f"--diag-seeds={episode.seed}", "--diag-repeat=1", *_flags(manifest, _TERMS)),
    ]


def _flags(manifest: Manifest, names: Sequence[str]) -> list[str]:
    values = {name.replace("_", "-"): manifest.options.get(name) for name in names}
    return [f"--diag-{name}={value}" for name, value in values.items() if value is not None]


def _keyword(episode: EpisodeRecord) -> str:
    """Match the whole id of the episode's first try, as pytest writes it, in the characters that -k takes."""
    name = f"[{episode.id.removesuffix(f'-try{episode.repeat + 1}')}]".encode("unicode_escape").decode()
    return " and ".join(w for w in re.findall(r"[\w:+\-.\[\]\\/]+", name) if w not in ("and", "or", "not"))


def with_grading(detail: ScoreDetail, judge: Model | None, min_score: float) -> ScoreDetail:
    """Return a regraded episode, whose command has the judge and the pass mark that it now has."""
    if detail.rerun[:1] != ("pytest",):
        return detail
    model, command = detail.episode.model, []
    old = next((w.removeprefix("--diag-judge=") for w in detail.rerun if w.startswith("--diag-judge=")), None)
    for word in detail.rerun:
        flag, _, value = word.partition("=")
        if flag in _FOR_EVERY_MODEL and not old:
            command.append(f"{flag}={model}={value}")
        elif flag not in ("--diag-judge", "--diag-min-score") and (
            old == model or not value.startswith(f"{old}=")
        ):
            command.append(word)
    command += [f"--diag-min-score={min_score:g}", *([f"--diag-judge={judge}"] if judge else [])]
    command += model_flags(None, judge)
    return detail.model_copy(update={"rerun": tuple(command)})
