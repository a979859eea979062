"""Which models a run uses, where they are served, and with what keys."""

import math
import os
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.cloud_login import BedrockLogin, VertexLogin
from pytest_diagbench.llm.model_options import (
    EFFORTS,
    SHORTEST_SECRET,
    ModelOptions,
    Setting,
    by_model,
    one_each,
    overridden,
    parse_headers,
    parse_request_fields,
    secrets_in,
)
from pytest_diagbench.llm.platforms import PLATFORMS, Cloud, Platform, azure_base, parse_name, parse_url
from pytest_diagbench.llm.platforms import Provider as Provider
from pytest_diagbench.redaction.variables import secrets_of

OpenAIApi = Literal["auto", "responses", "chat"]

DEFAULT_MODELS: Mapping[Provider, str] = {"openai": "gpt-6.2-sol", "anthropic": "claude-sonnet-5-6"}
KEY_VARIABLES: Mapping[Provider, str] = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}
JUDGE_KEY_VARIABLE = "JUDGE_API_KEY"
URL_VARIABLES: Mapping[Provider, str] = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL"}

# Given no key at all, the SDKs refuse to start or look for credentials on disk.
PLACEHOLDER_KEY = "no-key-needed"
_NO_OPTIONS = ModelOptions()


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
    cloud: Cloud | None = None
    cloud_login: BedrockLogin | VertexLogin | None = None
    api_version: str | None = None
    """Azure's `api-version`."""
    effort: str | None = None
    request_fields: tuple[Setting, ...] = ()
    headers: tuple[Setting, ...] = ()
    provider_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Those that the SDK's own variables name, if the server is one that may have the provider's key."""

    def __str__(self) -> str:
        return f"{self.cloud or self.provider}/{self.name}"

    @property
    def platform(self) -> Platform:
        """The provider or cloud that the name's prefix stands for."""
        return PLATFORMS[self.cloud or self.provider]

    @property
    def is_hosted(self) -> bool:
        """Whether the provider or a cloud serves it, and not a compatible server."""
        return bool(self.cloud or self.api_version) or self.platform.owns(self.base_url)

    @property
    def key_source(self) -> str | None:
        """Where its credentials come from, for a message, or None if it has none."""
        if self.cloud_login and self.cloud_login.signed:
            return "the cloud's credentials"
        return None if self.api_key == PLACEHOLDER_KEY else self.key_variable or KEY_VARIABLES[self.provider]

    @property
    def secrets(self) -> list[str]:
        """Its key, and the values of its headers and fields that must never be written."""
        keys = [self.api_key] if self.api_key != PLACEHOLDER_KEY else []
        keys += [value.rpartition(" ")[2] for _, value in self.provider_headers if re.search(r"\d", value)]
        long = [key for key in keys if len(key) >= SHORTEST_SECRET]
        return long + secrets_in((*self.headers, *self.request_fields))

    def at_effort(self, effort: str) -> "Model":
        """Return the model with this reasoning effort, or raise `UsageError` if its API has no such."""
        choices = [one for one in EFFORTS if one != "minimal" or self.provider == "openai"]
        if effort not in choices:
            raise UsageError(f"--diag-effort must be one of {', '.join(choices)} for {self}, not {effort}")
        for one in self.request_fields:
            if one.name in ("reasoning", "reasoning_effort", "output_config") or one.name.endswith(".effort"):
                raise UsageError(
                    f"--diag-request-field would undo --diag-effort by setting {one.name}: drop one"
                )
        return replace(self, effort=effort)


def environment(folder: Path) -> Mapping[str, str]:
    """Return the process's variables over those of `folder/.env`. The process's own are left as they are."""
    path = folder / ".env"
    try:
        values = dotenv_values(path, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror}): make it readable or remove it") from None
    return ChainMap(dict(os.environ), {name: value for name, value in values.items() if value is not None})


def secrets(env: Mapping[str, str], models: Iterable[Model | None] = ()) -> list[str]:
    """Return the values that must never be written, with those of `.env` that the process's own override."""
    layers = env.maps if isinstance(env, ChainMap) else [env]
    values = {secret for layer in layers for secret in secrets_of(layer)}
    values |= {secret for model in models if model for secret in model.secrets}
    return sorted(values, key=len, reverse=True)


def choose_models(
    names: Sequence[str],
    base_urls: Sequence[str],
    env: Mapping[str, str],
    others: Sequence[str] = (),
    options: ModelOptions = _NO_OPTIONS,
) -> list[Model]:
    """Return the models that the values of `--model` and `--diag-base-url` ask for, in order, each once.

    `others` are the run's further models, such as its judge, which an option may name too.
    """
    wanted = list(dict.fromkeys(name.strip() for name in names)) or [default_name(env)]
    choice = _Choice([*wanted, *others], base_urls, options, env)
    choice.require_one_server(wanted)
    return [choice.model(label) for label in wanted]


def choose_judge(
    name: str,
    base_urls: Sequence[str],
    env: Mapping[str, str],
    others: Sequence[str] = (),
    options: ModelOptions = _NO_OPTIONS,
) -> Model:
    """Return the judge's model. Its key is `JUDGE_API_KEY`, or without that the one that an agent would get.

    Beside `others`, it takes only the request fields that name it: the rest are what is being measured.
    """
    label = name.strip()
    choice = _Choice([label, *others], base_urls, options, env)
    if others:
        choice.keep_to_the_agents(label, others)
    return choice.model(label, JUDGE_KEY_VARIABLE if env.get(JUDGE_KEY_VARIABLE, "").strip() else None)


def sdk_headers(provider: Provider, env: Mapping[str, str]) -> dict[str, str]:
    """Return the headers that the provider's SDK would read from `env`."""
    variables = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    headers = {name: env[v] for name, v in variables.items() if v in env and provider == "openai"}
    lines = (line.partition(":") for line in env.get(f"{provider.upper()}_CUSTOM_HEADERS", "").split("\n"))
    return headers | {name.strip(): value.strip() for name, colon, value in lines if colon}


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


class _Choice:
    """The options of a run's models. A value with no `MODEL=` is common to them."""

    def __init__(
        self, labels: Sequence[str], base_urls: Sequence[str], options: ModelOptions, env: Mapping[str, str]
    ) -> None:
        self._env = env
        self._names = {label.strip(): parse_name(label.strip()) for label in labels}
        given = by_model("--diag-base-url", base_urls, labels).items()
        urls = {label: [parse_url(text, "--diag-base-url") for text in texts] for label, texts in given}
        self._urls = one_each("--diag-base-url", "URL", urls)
        variables = by_model("--diag-api-key-env", options.key_variables, labels)
        self._variables = one_each("--diag-api-key-env", "VARIABLE", variables)
        self._fields = by_model("--diag-request-field", options.request_fields, labels)
        self._headers = by_model("--diag-header", options.headers, labels)

    def require_one_server(self, labels: Sequence[str]) -> None:
        """Refuse a common key that would go to several servers, since it belongs to one."""
        servers = {self._server(label) for label in labels if self._takes_common_key(label)}
        if len(servers) > 1:
            raise UsageError(
                f"--diag-api-key-env would send one key to {' and '.join(sorted(servers))}: "
                "give MODEL=VARIABLE for each model"
            )

    def keep_to_the_agents(self, judge: str, agents: Sequence[str]) -> None:
        """Keep the common fields from the judge, and the agents' key and headers if its server is another."""
        self._fields.pop(None, None)
        labels = [label.strip() for label in agents]
        if self._server(judge) not in map(self._server, labels):
            self._headers.pop(None, None)
        served = {self._server(label) for label in labels if self._takes_common_key(label)}
        if served and self._server(judge) not in served:
            self._variables.pop(None, None)

    def model(self, label: str, own_variable: str | None = None) -> Model:
        """Return one of the models. `own_variable` holds its key, unless an option names the model."""
        (platform, name), env = self._names[label], self._env
        url, version = self._url(label)
        trusted = platform.trusts(url, env)
        common = self._variables.get(None) if self._takes_common_key(label) else None
        named = self._variables.get(label, own_variable or common)
        usual = (one for one in platform.key_variables if trusted and env.get(one, "").strip())
        variable = next(usual, None) if named is None else named.strip()
        key = PLACEHOLDER_KEY if variable is None else _read_key(variable, env)
        if platform.cloud == "azure" and url is None:
            raise UsageError(
                f"{label} needs its resource's URL: set {platform.url_variable} or --diag-base-url"
            )
        logins: Mapping[str | None, type[BedrockLogin | VertexLogin]] = {
            "bedrock": BedrockLogin,
            "vertex": VertexLogin,
        }
        login = logins.get(platform.cloud)
        if variable is None and not login and platform.owns(url):
            raise UsageError(
                f"{label} needs a key: set {platform.key_variables[0]} in the environment or .env, "
                "or name a compatible server with --diag-base-url"
            )
        fields = (parse_request_fields(self._fields.get(k, ()), env, secrets(env)) for k in (None, label))
        ambient = sdk_headers(platform.provider, env) if trusted and platform.cloud != "azure" else {}
        return Model(
            platform.provider,
            name,
            url,
            key,
            openai_api=_openai_api(env),
            anthropic_max_tokens=int(
                _number(env, "DIAGBENCH_ANTHROPIC_MAX_TOKENS", Model.anthropic_max_tokens, 1)
            ),
            max_retry_wait=_number(env, "DIAGBENCH_MAX_RETRY_WAIT", Model.max_retry_wait, 0),
            key_variable=None if named is None and not platform.cloud else variable,
            cloud=platform.cloud,
            cloud_login=login.of(env, signed=trusted and variable is None) if login else None,
            api_version=version,
            request_fields=overridden(*fields),
            headers=overridden(*(parse_headers(self._headers.get(k, ()), env) for k in (None, label))),
            provider_headers=tuple((header.lower(), value) for header, value in ambient.items() if value),
        )

    def _url(self, label: str) -> tuple[str | None, str | None]:
        platform, env = self._names[label][0], self._env
        found = self._urls.get(label) or self._urls.get(None)
        if not found and not env.get(platform.url_variable, "").strip():
            return None, None
        url, version = found or parse_url(env[platform.url_variable], platform.url_variable)
        if version and platform.provider != "openai":
            raise UsageError(f"{label} takes no api-version in its URL: that is for azure/NAME")
        if platform.cloud == "azure" and not url.endswith("/v1"):
            version = version or env.get("OPENAI_API_VERSION", "").strip() or None
        return azure_base(url, version) if version or platform.cloud == "azure" else url, version

    def _server(self, label: str) -> str:
        url, _ = self._url(label)
        return urlsplit(url).netloc if url else label.partition("/")[0]

    def _takes_common_key(self, label: str) -> bool:
        """It is for the server that `--diag-base-url` names, if that names any."""
        is_served = not self._urls or None in self._urls or label in self._urls
        return is_served and None in self._variables and label not in self._variables


def _read_key(variable: str, env: Mapping[str, str]) -> str:
    if not (key := env.get(variable, "").strip()):
        # What doesn't look like a variable's name may be the key itself.
        named = variable if re.fullmatch(r"[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]+)*", variable) else "a variable"
        raise UsageError(
            f"--diag-api-key-env names {named}, which is not set: set it in the environment or .env"
        )
    if not all("!" <= character <= "~" for character in key):
        raise UsageError(f"{variable} holds a space or a non-ASCII character: copy it again")
    return key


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
