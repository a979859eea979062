"""Which models a run uses, where they are served, and with what keys."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values

from pytest_diagbench.errors import UsageError

Provider = Literal["openai", "anthropic"]
OpenAIApi = Literal["auto", "responses", "chat"]

DEFAULT_MODELS: Mapping[Provider, str] = {"openai": "gpt-6.2-sol", "anthropic": "claude-sonnet-5-6"}
KEY_VARIABLES: Mapping[Provider, str] = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
JUDGE_KEY_VARIABLE = "JUDGE_API_KEY"
URL_VARIABLES: Mapping[Provider, str] = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL"}

# Given no key at all, the SDKs refuse to start or look for credentials on disk.
PLACEHOLDER_KEY = "no-key-needed"
# Local servers are given keys like "none" or "x". Redacting those would mangle ordinary text.
SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Model:
    """A model and how to reach it. Without a `base_url` it is hosted by its provider."""

    provider: Provider
    name: str
    base_url: str | None = None
    api_key: str = field(default=PLACEHOLDER_KEY, repr=False)
    openai_api: OpenAIApi = "auto"
    anthropic_max_tokens: int = 32_000
    max_retry_wait: float = 60.0
    key_variable: str | None = None
    """Where the key came from, if not from the provider's own variable."""

    def __str__(self) -> str:
        return f"{self.provider}/{self.name}"


def environment(folder: Path) -> Mapping[str, str]:
    """Return the process's variables over those of `folder/.env`. The process's own are left as they are."""
    path = folder / ".env"
    try:
        values = dotenv_values(path, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror}): make it readable or remove it") from None
    return {name: value for name, value in values.items() if value is not None} | dict(os.environ)


def secrets(env: Mapping[str, str]) -> list[str]:
    """Return the keys that must never be written, longest first, since one may hold another."""
    values = {env.get(name, "").strip() for name in (*KEY_VARIABLES.values(), JUDGE_KEY_VARIABLE)}
    return sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)


def choose_models(
    names: Sequence[str], base_urls: Sequence[str], env: Mapping[str, str], others: Sequence[str] = ()
) -> list[Model]:
    """Return the models that the values of `--model` and `--diag-base-url` ask for, in order, each once.

    `others` are the run's further models, such as its judge, which a base URL may name too.
    """
    wanted = list(dict.fromkeys(name.strip() for name in names)) or [default_name(env)]
    parsed = {label: _parse_name(label) for label in wanted}
    urls = _parse_base_urls(base_urls, [*wanted, *others])
    return [
        _model(provider, name, urls.get(label) or urls.get(None), env)
        for label, (provider, name) in parsed.items()
    ]


def choose_judge(
    name: str, base_urls: Sequence[str], env: Mapping[str, str], others: Sequence[str] = ()
) -> Model:
    """Return the judge's model. Its key is `JUDGE_API_KEY`, or without that its provider's."""
    label = name.strip()
    urls = _parse_base_urls(base_urls, [label, *others])
    variable = JUDGE_KEY_VARIABLE if env.get(JUDGE_KEY_VARIABLE, "").strip() else None
    return _model(*_parse_name(label), urls.get(label) or urls.get(None), env, variable)


def default_name(env: Mapping[str, str], providers: Sequence[Provider] = tuple(DEFAULT_MODELS)) -> str:
    """Return the default model of the one provider, among these, whose key is set."""
    names = [f"{provider}/{DEFAULT_MODELS[provider]}" for provider in providers if _key(provider, env)]
    if not names:
        variables = " or ".join(KEY_VARIABLES[provider] for provider in providers)
        raise UsageError(
            f"no model key: set {variables} in the environment or .env, "
            f"or name a compatible server with --diag-model={providers[0]}/NAME --diag-base-url=URL"
        )
    if len(names) > 1:
        raise UsageError(
            f"both providers' keys are set: choose with --diag-model={names[0]} or --diag-model={names[1]}"
        )
    return names[0]


def _parse_name(label: str) -> tuple[Provider, str]:
    prefix, _, name = label.partition("/")
    for provider in DEFAULT_MODELS:
        if prefix == provider and name.split() == [name]:
            return provider, name
    raise UsageError(
        f"bad model {label!r}: write openai/NAME or anthropic/NAME (for a compatible server, "
        "the prefix is the API that it speaks)"
    )


def _parse_base_urls(values: Sequence[str], labels: Sequence[str]) -> dict[str | None, str]:
    """URLs by model. The one under None serves every other model."""
    urls: dict[str | None, str] = {}
    for value in values:
        head, equals, tail = value.partition("=")
        label, url = (head.strip(), tail) if equals and "://" not in head else (None, value)
        # Ignoring a misspelt name would send the model that was meant to its hosted provider.
        if label is not None and label not in map(str.strip, labels):
            raise UsageError(
                f"--diag-base-url names {label!r}, which is not a model of this run ({', '.join(labels)})"
            )
        url = _checked_url(url, "--diag-base-url")
        if urls.setdefault(label, url) != url:
            raise UsageError(
                f"--diag-base-url gives two URLs for {label or 'every model'}: give one MODEL=URL a model"
            )
    return urls


def _checked_url(url: str, source: str) -> str:
    url = url.strip()
    # URLs appear in messages and records, so one that may hold a secret is refused and not repeated.
    if any(mark in url for mark in "?#") or "@" in url.split("://")[-1].split("/")[0]:
        raise UsageError(
            f"{source} must hold no login, query or fragment: keys go in OPENAI_API_KEY or ANTHROPIC_API_KEY"
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or url.split() != [url]:
        raise UsageError(f"{source}: {url!r} is not a URL like http://localhost:8000/v1")
    return url.rstrip("/")


def _model(
    provider: Provider, name: str, url: str | None, env: Mapping[str, str], key_variable: str | None = None
) -> Model:
    url_variable = URL_VARIABLES[provider]
    if url is None and env.get(url_variable, "").strip():
        url = _checked_url(env[url_variable], url_variable)
    variable = key_variable or KEY_VARIABLES[provider]
    key = env.get(variable, "").strip()
    if not key and url is None:
        raise UsageError(
            f"{provider}/{name} needs a key: set {variable} in the environment or .env, "
            "or name a compatible server with --diag-base-url"
        )
    if not all("!" <= character <= "~" for character in key):
        raise UsageError(f"{variable} holds a space or a non-ASCII character: copy it again")
    return Model(
        provider,
        name,
        url,
        key or PLACEHOLDER_KEY,
        openai_api=_openai_api(env),
        anthropic_max_tokens=int(
            _number(env, "DIAGBENCH_ANTHROPIC_MAX_TOKENS", Model.anthropic_max_tokens, 1)
        ),
        max_retry_wait=_number(env, "DIAGBENCH_MAX_RETRY_WAIT", Model.max_retry_wait, 0),
        key_variable=key_variable,
    )


def _key(provider: Provider, env: Mapping[str, str]) -> str:
    return env.get(KEY_VARIABLES[provider], "").strip()


def _openai_api(env: Mapping[str, str]) -> OpenAIApi:
    value = env.get("DIAGBENCH_OPENAI_API", "").strip() or "auto"
    choices: tuple[OpenAIApi, ...] = ("auto", "responses", "chat")
    for choice in choices:
        if value == choice:
            return choice
    raise UsageError(f"DIAGBENCH_OPENAI_API is {value!r}: set it to responses or chat, or unset it")


def _number(env: Mapping[str, str], variable: str, default: float, least: float) -> float:
    text = env.get(variable, "").strip()
    try:
        number = float(text or default)
    except ValueError:
        number = math.nan
    if not least <= number < math.inf:
        raise UsageError(f"{variable} is {text!r}: set it to a number, {least} or more")
    return number
