"""The SDKs' clients, which get a model's own key and headers and none from the process's environment."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.models import Model, sdk_headers
from pytest_diagbench.llm.providers.request_fields import Api, with_settings

if TYPE_CHECKING:
    import anthropic
    import httpx2
    import openai

    AnthropicClient = anthropic.Anthropic | anthropic.AnthropicBedrock | anthropic.AnthropicVertex

OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_URL = "https://api.anthropic.com"
_PATHS: Mapping[Api, str] = {
    "responses": "/responses",
    "chat": "/chat/completions",
    "messages": "/v1/messages",
}
_BETAS = "anthropic-beta"
_NOT_PASSED_ON = {
    *("authorization", "x-api-key", "api-key", "openai-organization", "openai-project"),
    *("host", "connection", "content-length", "transfer-encoding", "accept-encoding"),
}


class ProviderClient:
    """Sends a model's requests through the client that its SDK has for that provider or cloud."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._client: Any = _openai_client(model) if model.provider == "openai" else _anthropic_client(model)

    @contextmanager
    def post(
        self,
        api: Api,
        body: Mapping[str, Any],
        timeout: float,
        headers: Mapping[str, str] = {},
        query: Mapping[str, str] = {},
    ) -> Iterator["httpx2.Response"]:
        """Send `body` with the model's settings, and yield the response unread. An error's status is raised.

        `headers` are a relayed program's. Its login is left out, and the model's own outrank the rest.
        """
        import httpx2

        model = self._model
        own = login_headers(model)
        dropped = _NOT_PASSED_ON | {name.lower() for name in sdk_headers(model.provider, os.environ)} - {
            _BETAS
        }
        passed = {name.lower(): text for name, text in headers.items() if name.lower() not in dropped}
        if _BETAS in passed and _BETAS in own:
            own[_BETAS] = f"{passed[_BETAS]},{own[_BETAS]}"
        # Bedrock and Vertex have none of the provider's own parameters, such as `beta`.
        query = {} if model.cloud_login else query
        response = self._client.post(
            _PATHS[api],
            cast_to=httpx2.Response,
            body=with_settings(body, model, api),
            # A redirect would take the headers to a server that the user never named.
            options={"headers": passed | own, "params": query, "timeout": timeout, "follow_redirects": False},
            stream=True,
        )
        with closing(response):
            yield response

    def close(self) -> None:
        """Close its connections."""
        self._client.close()


def login_headers(model: Model) -> dict[str, str]:
    """Return the headers that go to a model's server: its key, and those that the user added.

    A request that a cloud's credentials sign gets its `authorization` from the SDK.
    """
    headers = dict(model.provider_headers) | {one.name: one.value for one in model.headers}
    if model.api_version and model.key_variable != "AZURE_OPENAI_AD_TOKEN":
        return {"api-key": model.api_key} | headers
    if model.provider == "anthropic" and not model.is_hosted:
        headers = {"x-api-key": model.api_key} | headers  # Compatible servers read one or the other.
    is_signed = model.cloud_login and model.cloud_login.signed
    return headers if is_signed else {"authorization": f"Bearer {model.api_key}"} | headers


def _openai_client(model: Model) -> "openai.OpenAI":
    """Return the client for a model that speaks OpenAI's APIs. It leaves retries to `Dialogue`."""
    import openai

    url = model.base_url or OPENAI_URL
    common: dict[str, Any] = {
        "base_url": url,
        "max_retries": 0,
        "default_headers": _omitted(model, openai.omit),
    }
    # Azure's /v1 has OpenAI's own routes, and the others have routes by deployment.
    if model.api_version and not url.endswith("/v1"):
        login = "azure_ad_token" if model.key_variable == "AZURE_OPENAI_AD_TOKEN" else "api_key"
        common[login] = model.api_key
        return openai.AzureOpenAI(api_version=model.api_version, **common)
    query = {"api-version": model.api_version} if model.api_version else None
    return openai.OpenAI(api_key=model.api_key, default_query=query, **common)


def _anthropic_client(model: Model) -> "AnthropicClient":
    """Return the client for a model that speaks Anthropic's API. It leaves retries to `Dialogue`."""
    import anthropic

    common: dict[str, Any] = {"max_retries": 0, "default_headers": _omitted(model, anthropic.omit)}
    if not (login := model.cloud_login):
        # The SDK adds /v1 itself. Taking it off lets one URL name a server that speaks both providers' APIs.
        url = (model.base_url or ANTHROPIC_URL).removesuffix("/v1")
        return anthropic.Anthropic(api_key=model.api_key, base_url=url, **common)
    try:
        common |= login.arguments() | {"base_url": model.base_url}
    except UsageError as error:  # They were there when the run began, and have expired.
        raise AccountError(str(error)) from None
    key = None if login.signed else model.api_key
    if model.cloud == "vertex":
        return anthropic.AnthropicVertex(access_token=key, **common)
    # With any middleware, the SDK turns AWS's binary frames into the server-sent events that we read.
    return anthropic.AnthropicBedrock(api_key=key, middleware=[lambda request, send: send(request)], **common)


def _omitted(model: Model, omit: object) -> dict[str, Any]:
    """The SDKs send the headers that their variables name to any server, unless told to omit each."""
    return dict.fromkeys(sdk_headers(model.provider, os.environ), omit)
