"""Reading the options that say where a model is served, and what is added to its requests."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.platforms import PLATFORMS
from pytest_diagbench.redaction.redactor import redactor_for
from pytest_diagbench.redaction.variables import is_secret_name, secrets_of

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# Local servers are given keys like "none" or "x". Redacting those would mangle ordinary text.
SHORTEST_SECRET = 8

_Value = TypeVar("_Value")
_NAME = re.compile(r"[\w-]+(\.[\w-]+)*", re.ASCII)
_VARIABLE = re.compile(r"(\w+ )?\$\{([A-Za-z_]\w*)\}", re.ASCII)
# Only at the end of a name, since `token_budget` and `prompt_cache_key` are ordinary settings.
_SECRET_WORD = r"(api|access|secret|private)[_-]?key|token|secret|passw(or)?d|credentials?|auth(orization)?"
_SECRET_NAME = re.compile(rf"(\A|[_.-])({_SECRET_WORD})\Z|\Akey\Z", re.IGNORECASE)
# The harness writes these, and reads the reply by them.
_OUR_FIELDS = ("model", "messages", "input", "instructions", "system", "tools", "stream")
_OUR_HEADERS = ("host", "content-length", "content-type", "transfer-encoding", "connection")


@dataclass(frozen=True)
class ModelOptions:
    """The values of `--diag-api-key-env`, `--diag-request-field` and `--diag-header`, as typed."""

    key_variables: Sequence[str] = ()
    request_fields: Sequence[str] = field(default=(), repr=False)
    headers: Sequence[str] = field(default=(), repr=False)


@dataclass(frozen=True)
class Setting:
    """A request field, a header or an agent's option."""

    name: str
    value: str = field(repr=False)
    shown: str
    """What may be stored and printed: the value, or else `${VARIABLE}`, from which an option can read it."""
    secret: str = field(default="", repr=False)
    """The part of the value to redact wherever it turns up."""

    @property
    def data(self) -> Any:
        """The value as JSON if it is that, and otherwise as text."""
        try:
            return json.loads(self.value, parse_constant=str)
        except ValueError:
            return self.value


def by_model(option: str, values: Iterable[str], labels: Sequence[str]) -> dict[str | None, list[str]]:
    """Sort an option's values by the `MODEL=` that they begin with. Those without one are under None."""
    found: dict[str | None, list[str]] = {}
    for value in values:
        head, equals, tail = value.partition("=")
        is_model = equals and re.fullmatch(r"[\w-]+/\S+", head.strip())
        label, text = (head.strip(), tail) if is_model else (None, value)
        # Ignoring a misspelt name would send the model that was meant to its hosted provider.
        if label is not None and label not in map(str.strip, labels):
            known = ", ".join(dict.fromkeys(labels))
            named = repr(label) if label.partition("/")[0] in PLATFORMS else "something"
            raise UsageError(f"{option} names {named}, which is not a model of this run ({known})")
        found.setdefault(label, []).append(text)
    return found


def one_each(option: str, what: str, found: Mapping[str | None, list[_Value]]) -> dict[str | None, _Value]:
    """Return each model's only value."""
    for label, values in found.items():
        if len(set(values)) > 1:
            raise UsageError(
                f"{option} gives two {what}s for {label or 'every model'}: give one MODEL={what} a model"
            )
    return {label: values[0] for label, values in found.items()}


def parse_settings(
    option: str, texts: Iterable[str], env: Mapping[str, str], secrets: Sequence[str]
) -> tuple[Setting, ...]:
    """Read values of the form KEY=VALUE. One that holds any of `secrets`, or looks like one, is not shown."""
    found = []
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or not _NAME.fullmatch(name := name.strip()):
            raise UsageError(f"{option} takes KEY=VALUE, where KEY has only letters, digits, _, - and dots")
        hidden = _SECRET_NAME.search(name) or secrets_of({"": value}) or redactor_for(secrets).finds(value)
        plain = Setting(name, value, _stand_in(name), value) if hidden else Setting(name, value, value)
        found.append(_from_variable(option, name, value, env) or plain)
    return _each_once(option, found)


def parse_request_fields(
    texts: Iterable[str], env: Mapping[str, str], secrets: Sequence[str]
) -> tuple[Setting, ...]:
    """Read the values of `--diag-request-field`."""
    fields = parse_settings("--diag-request-field", texts, env, secrets)
    for one in fields:
        if one.name.partition(".")[0] in _OUR_FIELDS:
            raise UsageError(f"--diag-request-field can't set {one.name}, which the agent writes")
        if one.value.lstrip().startswith(("{", "[")) and isinstance(one.data, str):
            raise UsageError(f"--diag-request-field: {one.name} is not valid JSON; quote it for the shell")
    return fields


def parse_headers(texts: Iterable[str], env: Mapping[str, str]) -> tuple[Setting, ...]:
    """Read the values of `--diag-header`. No message repeats one."""
    found = []
    for text in texts:
        if not (match := re.fullmatch(r"\s*([\w-]+)\s*[:=]\s*(.*?)\s*", text, re.ASCII | re.DOTALL)):
            raise UsageError("--diag-header takes 'NAME: VALUE', or 'MODEL=NAME: VALUE'")
        name, value = match[1].lower(), match[2]
        # Redacting a plain word, such as an application's title, would mangle the agent's SQL and text.
        is_secret = is_secret_name(name) or not re.fullmatch(r"[A-Za-z _]*", value)
        plain = Setting(
            name, value, _stand_in(name), re.sub(r"\A(Bearer|Basic) ", "", value) if is_secret else ""
        )
        header = _from_variable("--diag-header", name, value, env) or plain
        if name in _OUR_HEADERS:
            raise UsageError(f"--diag-header can't set {name}, which the SDK writes")
        if not re.fullmatch(r"[ -~]+", header.value):
            raise UsageError(f"--diag-header: the value of {name} must be one line of ASCII, and not empty")
        found.append(header)
    return _each_once("--diag-header", found)


def overridden(common: Iterable[Setting], own: Iterable[Setting]) -> tuple[Setting, ...]:
    """Return the settings for every model, with one model's own in place of those of the same name."""
    return tuple(one for _, one in sorted({one.name: one for one in (*common, *own)}.items()))


def secrets_in(settings: Iterable[Setting]) -> list[str]:
    """Return what must be redacted of some settings' values."""
    return [one.secret for one in settings if len(one.secret) >= SHORTEST_SECRET]


def _from_variable(option: str, name: str, value: str, env: Mapping[str, str]) -> Setting | None:
    if not (match := _VARIABLE.fullmatch(value)):
        return None
    if not (secret := env.get(match[2], "").strip()):
        raise UsageError(f"{option}: {name} is read from {match[2]}, so set that in the environment or .env")
    return Setting(name, (match[1] or "") + secret, value, secret)


def _stand_in(name: str) -> str:
    return "${" + re.sub(r"\W|\A(?=\d)", "_", name).upper() + "}"


def _each_once(option: str, settings: Iterable[Setting]) -> tuple[Setting, ...]:
    found: dict[str, Setting] = {}
    for one in settings:
        if found.setdefault(one.name, one) != one:
            raise UsageError(
                f"{option} gives {one.name} two values: make a run for each, and merge or compare them"
            )
    return overridden(found.values(), ())
