"""A configuration's name, and the settings that are part of it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.schema import AccessLevel
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.model_options import Setting
from pytest_diagbench.llm.models import Model
from pytest_diagbench.redaction.redactor import redactor_for

_LONGEST_LABEL = 60
_LONGEST_VALUE = 40


class ConfigurationSettings(BaseModel):
    """What sets a configuration apart, beside its agent, model and tier. No value here is a secret."""

    model_config = ConfigDict(frozen=True)

    effort: str | None = None
    label: str | None = None
    agent_options: dict[str, str] = {}
    request_fields: dict[str, str] = {}
    headers: tuple[str, ...] = ()
    """Only their names."""
    access: AccessLevel = "full"
    server: str | None = None
    """As `--diag-server` names it. None where that option didn't choose it."""

    @staticmethod
    def of(
        model: Model | None,
        agent_options: Iterable[Setting] = (),
        label: str | None = None,
        access: AccessLevel = "full",
    ) -> "ConfigurationSettings":
        """Return the settings of an agent and its model, as they may be stored."""
        return ConfigurationSettings(
            effort=model.effort if model else None,
            label=label,
            access=access,
            agent_options={one.name: one.shown for one in agent_options},
            request_fields={one.name: one.shown for one in model.request_fields} if model else {},
            headers=tuple(one.name for one in model.headers) if model else (),
        )

    @property
    def settings(self) -> str:
        """The settings as they stand in the configuration's name, or "" if there are none."""
        return " ".join(self._words())

    def on(self, build: Build | None) -> "ConfigurationSettings":
        """Return these settings with the server that was asked for, if any was."""
        return self.model_copy(update={"server": build and build.name})

    def settings_fields(self) -> dict[str, Any]:
        """Return the fields of this class alone, for another record of the same configuration."""
        return {name: getattr(self, name) for name in ConfigurationSettings.model_fields}

    def name(self, agent: str, model: str | None, tier: str) -> str:
        """Return the name of the configuration that has these settings."""
        return " ".join(filter(None, [agent, model, self.settings, tier]))

    def _words(self) -> Iterator[str]:
        yield from [f"effort={self.effort}"] if self.effort else []
        yield from (f"{name}={_short(text)}" for name, text in sorted(self.request_fields.items()))
        yield from (f"header:{name}" for name in sorted(self.headers))
        yield from (f"option:{name}={_short(text)}" for name, text in sorted(self.agent_options.items()))
        yield from [f"access={self.access}"] if self.access != "full" else []
        yield from [_short(self.server)] if self.server else []
        yield from [f"label={self.label}"] if self.label else []


def checked_label(text: str | None, secrets: Sequence[str]) -> str | None:
    """Return the value of `--diag-label`, which is stored and shown as it is."""
    label = " ".join((text or "").split())
    if not label.isprintable() or len(label) > _LONGEST_LABEL or redactor_for(secrets).finds(label):
        raise UsageError(
            f"--diag-label must be at most {_LONGEST_LABEL} printable characters, and hold no key"
        )
    return label or None


def model_name(model: Model) -> str:
    """Return a model's name with its settings, for a judge or an author, which have no configuration."""
    return f"{model} {ConfigurationSettings.of(model).settings}".rstrip()


def settings_options(configurations: Sequence[tuple[Model | None, ConfigurationSettings]]) -> dict[str, Any]:
    """Return the manifest's lists of the settings that a run's configurations have. None is empty."""
    listed: dict[str, Sequence[str | None]] = {
        "efforts": [one.effort for _, one in configurations],
        "labels": [one.label for _, one in configurations],
        "agent_options": [f"{k}={v}" for _, one in configurations for k, v in one.agent_options.items()],
        "request_fields": [
            f"{m}={k}={v}" for m, one in configurations for k, v in one.request_fields.items()
        ],
        "headers": [f"{model}={name}" for model, one in configurations for name in one.headers],
        "servers": [one.server for _, one in configurations],
    }
    if (levels := [one.access for _, one in configurations]).count("full") < len(levels):
        listed["access"] = levels
    return {key: list(dict.fromkeys(filter(None, values))) for key, values in listed.items() if any(values)}


def _short(text: str) -> str:
    """A value as one word. One that has to be changed for that ends in a hash, so that no two look alike."""
    word = "_".join("".join(c if c.isprintable() else " " for c in text).split())
    if word == text and len(word) <= _LONGEST_VALUE:
        return text
    return f"{word[:20]}~{hashlib.sha256(text.encode(errors='backslashreplace')).hexdigest()[:8]}"
