"""The registry login that a build is given: the base image's alone, if it can be had."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docker.auth import AuthConfig, resolve_repository_name
from docker.credentials.errors import StoreError
from docker.errors import DockerException


@contextmanager
def login_for(api: Any, base: str) -> Iterator[str | None]:
    """Limit the builds of `api` to the login for `base`. Yield why its credential helper failed, if it did.

    Left alone, the SDK asks every helper in config.json for every login, and gives up if one is broken. A
    public image needs none. The SDK has no public way to choose.
    """
    configured: AuthConfig = api._auth_configs
    registry, _ = resolve_repository_name(base)
    failure = None
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of a missing helper, and then raises.
            login = configured.resolve_authconfig(registry)
    except (DockerException, StoreError, OSError, ValueError, KeyError) as error:
        helper = configured.get_credential_store(registry)
        failure = (
            f"No login for {registry} came from docker-credential-{helper}: "
            f"{' '.join(str(error.__cause__ or error).split())[:300]}. If the image needs one, repair that "
            "helper, or remove it from credsStore and credHelpers in Docker's config.json and `docker login`."
        )
        login = AuthConfig({"auths": configured.auths}).resolve_authconfig(registry)
    # With no entry at all, the SDK would read config.json again.
    api._auth_configs = AuthConfig({"auths": {registry: login or {}}})
    try:
        yield failure
    finally:
        api._auth_configs = configured
