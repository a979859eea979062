"""Who sells a model, by the prefix of its name, and which URLs may be sent that seller's key."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from pytest_diagbench.errors import UsageError

Provider = Literal["openai", "anthropic"]
Cloud = Literal["azure", "bedrock", "vertex"]

NAME_FORMS = "openai/NAME or anthropic/NAME, or azure/, bedrock/ or vertex/NAME"
_API_VERSION = re.compile(r"\?api-version=([\w.-]+)\Z", re.ASCII)


@dataclass(frozen=True)
class Platform:
    """A provider, or a cloud that serves one's API. The variables are those that its own tools read."""

    provider: Provider
    cloud: Cloud | None
    key_variables: tuple[str, ...]
    url_variable: str
    hosts: str
    """A pattern for the names of its own servers."""
    price_id: str
    """Its name in the table of `genai-prices`."""

    def owns(self, url: str | None) -> bool:
        """Return whether `url` is one of the platform's own servers. None stands for its default one."""
        if url is None:
            return True
        parts = urlsplit(url)
        return parts.scheme == "https" and bool(re.fullmatch(self.hosts, parts.hostname or ""))

    def trusts(self, url: str | None, env: Mapping[str, str]) -> bool:
        """Return whether the platform's key may go to `url`: its own server, or the one its SDK would use."""
        configured = env.get(self.url_variable, "").strip().partition("?")[0]
        return url is None or self.owns(url) or self._root(url) == self._root(configured)

    def _root(self, url: str) -> str:
        url = url.rstrip("/")
        return (
            url.partition("/openai/")[0].removesuffix("/openai")
            if self.cloud == "azure"
            else url.removesuffix("/v1")
        )


PLATFORMS: Mapping[str, Platform] = {
    "openai": Platform(
        "openai", None, ("OPENAI_API_KEY",), "OPENAI_BASE_URL", r"(\w+\.)?api\.openai\.com", "openai"
    ),
    "anthropic": Platform(
        "anthropic", None, ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", r"api\.anthropic\.com", "anthropic"
    ),
    "azure": Platform(
        "openai",
        "azure",
        ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"),
        "AZURE_OPENAI_ENDPOINT",
        r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)",
        "azure",
    ),
    "bedrock": Platform(
        "anthropic",
        "bedrock",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        "ANTHROPIC_BEDROCK_BASE_URL",
        r"bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazonaws\.com",
        "aws",
    ),
    "vertex": Platform(
        "anthropic",
        "vertex",
        ("CLOUDSDK_AUTH_ACCESS_TOKEN",),
        "ANTHROPIC_VERTEX_BASE_URL",
        r"([\w-]+-)?aiplatform(\.\w+\.rep)?\.googleapis\.com",
        "google",
    ),
}


def parse_name(label: str) -> tuple[Platform, str]:
    """Split a value of `--model` into its platform and the model's name there."""
    prefix, _, name = label.partition("/")
    if prefix not in PLATFORMS or name.split() != [name]:
        raise UsageError(
            f"bad model {label!r}: write {NAME_FORMS} (for a compatible server, "
            "the prefix is the API that it speaks)"
        )
    return PLATFORMS[prefix], name


def parse_url(text: str, source: str) -> tuple[str, str | None]:
    """Check a base URL, and return it apart from Azure's `?api-version=`, the only query that it may have."""
    url = text.strip()
    version = _API_VERSION.search(url)
    url = url[: version.start()] if version else url
    # URLs appear in messages and records, so one that may hold a secret is refused and not repeated.
    if any(mark in url for mark in "?#") or "@" in url.split("://")[-1].split("/")[0]:
        raise UsageError(
            f"{source} must hold no login, fragment, or query other than api-version: "
            "name the key's variable with --diag-api-key-env"
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or url.split() != [url]:
        raise UsageError(f"{source}: {url!r} is not a URL like http://localhost:8000/v1")
    return url.rstrip("/"), version[1] if version else None


def azure_base(url: str, api_version: str | None) -> str:
    """Return the base URL of an Azure resource, from its endpoint or the target URI that the portal shows."""
    url = url.removesuffix("/chat/completions").removesuffix("/responses")
    if "/openai/" in url or url.endswith("/v1"):
        return url
    return url.removesuffix("/openai") + ("/openai" if api_version else "/openai/v1")
