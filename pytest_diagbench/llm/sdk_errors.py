"""What an error means that a provider's SDK raised in somebody else's code."""

import json
import sys
from contextlib import suppress
from typing import Any

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.failures import AccountError, ProviderOutage, Rejection, interpret, printable
from pytest_diagbench.llm.models import DEFAULT_MODELS, Model, Provider

PROVIDER_FAILED = "the agent's provider failed"
_NO_KEY = "the agent's SDK has no key: export it, or hand on `model.api_key`, which is also read from .env"


def is_a_timeout(error: BaseException) -> bool:
    """Return whether `error` is either SDK's timeout."""
    return _sdk_of(error, "APITimeoutError") is not None


def providers_fault(error: BaseException) -> ProviderError | None:
    """Return the `ProviderError` that an SDK's error amounts to, or None if the provider isn't at fault.

    A bad request and a refusal give None, since the agent wrote the request.
    """
    if not (provider := _sdk_of(error, "APIError")):
        return AccountError(f"{_NO_KEY} ({str(error)[:200]})") if _lacks_a_key(error) else None
    model = _model_of(getattr(error, "request", None), provider)
    if _sdk_of(error, "APIConnectionError"):
        return ProviderError(f"{PROVIDER_FAILED}: {printable(repr(error), model)}")
    # An error in mid-stream has no status, or the 200 with which the stream began.
    status = getattr(error, "status_code", None) or 0
    rejection = Rejection(getattr(error, "body", None) or str(error), status if status >= 300 else None)
    meaning = interpret(rejection, model)
    if isinstance(meaning, AccountError):
        return AccountError(f"{PROVIDER_FAILED}: {meaning}")
    if isinstance(meaning, ProviderOutage) or (status >= 500 and isinstance(meaning, ProviderError)):
        return ProviderError(f"{PROVIDER_FAILED}: {meaning}")
    return None


def _lacks_a_key(error: BaseException) -> bool:
    """Neither SDK has a class for it."""
    if type(error) is TypeError:
        return "Could not resolve authentication method" in str(error)
    return _sdk_of(error, "OpenAIError") is not None and "OPENAI_API_KEY" in str(error)


def _sdk_of(error: BaseException, name: str) -> Provider | None:
    """Without importing one: an SDK that isn't loaded has raised nothing."""
    return next(
        (sdk for sdk in DEFAULT_MODELS if isinstance(error, getattr(sys.modules.get(sdk), name, ()))), None
    )


def _model_of(request: Any, provider: Provider) -> Model:
    """From the request, since an agent may use another model than the run's."""
    name = "?"
    # Frameworks raise subclasses of the SDKs' errors, with made-up requests or none.
    with suppress(Exception):
        name = str(json.loads(request.content)["model"])
    return Model(provider, name, api_key="", key_variable="the agent's key")
