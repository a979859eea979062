"""What replies cost: by the user's own prices, or else by the table of the `genai-prices` package."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.platforms import NAME_FORMS, PLATFORMS
from pytest_diagbench.llm.replies import Usage

_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Billable(Protocol):
    """A recorded reply, as far as its price goes."""

    @property
    def tokens(self) -> Mapping[str, int]:
        """The counts, by the names of `Usage`'s fields."""

    @property
    def dollars(self) -> float | None:
        """The cost, if the agent gave it."""

    @property
    def model(self) -> str | None:
        """The model that replied, if it is not the episode's."""


class Price(BaseModel):
    """Dollars for a million tokens. Cached and written ones cost as much as `input` unless they are given."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: _Dollars
    output: _Dollars
    cached_input: _Dollars | None = None
    cache_write: _Dollars | None = None

    def of(self, usage: Usage) -> float:
        """Return the dollars that `usage` costs."""
        plain = usage.input_tokens - usage.cached_input_tokens - usage.cache_write_tokens
        parts = [
            (plain, self.input),
            (usage.cached_input_tokens, self.cached_input),
            (usage.cache_write_tokens, self.cache_write),
            (usage.output_tokens, self.output),
        ]
        return sum(count * (self.input if price is None else price) for count, price in parts) / 1e6


class Prices(BaseModel):
    """A file of prices. Without any entry, it is the package's table alone."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["1"]
    models: dict[str, Price]

    @field_validator("models")
    @classmethod
    def _named_as_models_are(cls, models: dict[str, Price]) -> dict[str, Price]:
        for label in models:
            if label.partition("/")[0] not in PLATFORMS:
                raise ValueError(f"write {label} as {NAME_FORMS}")
        return models

    @classmethod
    def load(cls, path: Path | None) -> "Prices":
        """Read a file of prices. With no path, only the package's table is used."""
        try:
            return YamlFile(path).parse(cls) if path else cls(format="1", models={})
        except CaseError as error:
            raise UsageError(f"can't use the file of prices: {error}") from None

    def knows(self, model: Model) -> bool:
        """Return whether there is a price for `model`."""
        return self.of_usage(str(model), model.base_url, Usage(input_tokens=1)) is not None

    def of_usage(self, label: str, base_url: str | None, usage: Usage) -> float | None:
        """Return the dollars that `usage` costs on a model, or None if its price is unknown."""
        if price := self.models.get(label):
            return price.of(usage)
        import genai_prices  # Slow to import, and most agents without a model never need it.

        prefix, _, name = label.partition("/")
        provider = PLATFORMS[prefix].price_id if prefix in PLATFORMS else prefix
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_input_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            output_tokens=usage.output_tokens,
        )
        # Another server may use a hosted model's name, and charge anything for it.
        seller: dict[str, Any] = {"provider_api_url": base_url} if base_url else {"provider_id": provider}
        try:
            return float(genai_prices.calc_price(counts, name, **seller).total_price)
        except (LookupError, ValueError):
            return None

    def of_reply(self, reply: Billable, model: Model | None) -> float | None:
        """Return what a reply cost, or None if that is unknown. Anyone's agent may have filled it in."""
        if reply.dollars is not None:
            return float(reply.dollars) if _is_amount(reply.dollars) else None
        label = reply.model or model
        usage = Usage(**reply.tokens)
        if not label or not all(map(_is_amount, vars(usage).values())):
            return None
        if usage.cached_input_tokens + usage.cache_write_tokens > usage.input_tokens:
            return None
        return self.of_usage(str(label), model.base_url if model else None, usage)

    def of_replies(self, replies: Sequence[Billable], model: Model | None) -> float | None:
        """Return their sum. None if any price is unknown, or if the server counted no token at all."""
        costs = [self.of_reply(reply, model) for reply in replies]
        counted = any(reply.dollars is not None or any(reply.tokens.values()) for reply in replies)
        if None in costs or (replies and not counted):
            return None
        return round(math.fsum(cost or 0 for cost in costs), 8)


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf
