"""Finding the region and the credentials for Bedrock and Vertex.

Left to themselves, both clouds' libraries end their search at the machine's metadata service, whose identity
the user never named. That takes `DIAGBENCH_MACHINE_IDENTITY=1`.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pytest_diagbench.errors import UsageError

MACHINE_IDENTITY = "DIAGBENCH_MACHINE_IDENTITY"
_AWS_KEYS = {
    "aws_access_key_id": "AWS_ACCESS_KEY_ID",
    "aws_secret_access_key": "AWS_SECRET_ACCESS_KEY",
    "aws_session_token": "AWS_SESSION_TOKEN",
}
_GOOGLE_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_OR_THE_MACHINE = f"or set {MACHINE_IDENTITY}=1 to use this machine's own identity"


@dataclass(frozen=True)
class BedrockLogin:
    """An AWS region, and where the credentials are if requests are `signed`, and not sent with a key."""

    region: str
    signed: bool
    profile: str | None = None
    keys: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    machine: bool = False

    @classmethod
    def of(cls, env: Mapping[str, str], *, signed: bool) -> "BedrockLogin":
        """Read the variables of AWS's own tools, or raise `UsageError`."""
        _require("bedrock", "boto3")
        import boto3
        from botocore.exceptions import BotoCoreError

        profile = env.get("AWS_PROFILE") or None
        region = env.get("AWS_REGION") or env.get("AWS_DEFAULT_REGION")
        try:
            region = region or boto3.Session(profile_name=profile).region_name
        except BotoCoreError as error:
            raise UsageError(f"a bedrock/ model can't use AWS's configuration: {error}") from None
        if not region:
            raise UsageError("a bedrock/ model needs a region: set AWS_REGION in the environment or .env")
        keys = tuple((name, env[variable]) for name, variable in _AWS_KEYS.items() if env.get(variable))
        login = cls(region, signed, profile, keys, env.get(MACHINE_IDENTITY) == "1")
        login.arguments()
        return login

    def arguments(self) -> dict[str, Any]:
        """Return the arguments of the SDK's client, with credentials that are fresh."""
        if not self.signed:
            return {"aws_region": self.region}
        import boto3
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session

        try:
            session = Session(profile=self.profile)
            if not self.machine:
                session.get_component("credential_provider").remove("iam-role")
            found = boto3.Session(botocore_session=session, **dict(self.keys)).get_credentials()
            frozen = found and found.get_frozen_credentials()
        except (BotoCoreError, ClientError) as error:
            raise UsageError(f"a bedrock/ model can't get AWS credentials: {error}") from None
        if not frozen:
            raise UsageError(
                "a bedrock/ model needs credentials: set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, or "
                f"AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, {_OR_THE_MACHINE}"
            )
        return {
            "aws_region": self.region,
            "aws_access_key": frozen.access_key,
            "aws_secret_key": frozen.secret_key,
            "aws_session_token": frozen.token,
        }


@dataclass(frozen=True)
class VertexLogin:
    """A Google Cloud region and project, and where the credentials are if requests are `signed`."""

    region: str
    signed: bool
    project: str
    file: Path | None = None

    @classmethod
    def of(cls, env: Mapping[str, str], *, signed: bool) -> "VertexLogin":
        """Read the variables of Google's and Anthropic's own tools, or raise `UsageError`."""
        for variable in ("CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"):
            if not env.get(variable):
                raise UsageError(f"a vertex/ model needs {variable}: set it in the environment or .env")
        file = None
        if signed:
            _require("vertex", "google.auth")
            gcloud = Path(env.get("CLOUDSDK_CONFIG") or Path.home() / ".config/gcloud")
            login = gcloud / "application_default_credentials.json"
            named = env.get("GOOGLE_APPLICATION_CREDENTIALS")
            file = Path(named).absolute() if named else login if login.exists() else None
            if file is None and env.get(MACHINE_IDENTITY) != "1":
                raise UsageError(
                    "a vertex/ model needs credentials: run `gcloud auth application-default login`, set "
                    f"GOOGLE_APPLICATION_CREDENTIALS or CLOUDSDK_AUTH_ACCESS_TOKEN, {_OR_THE_MACHINE}"
                )
        found = cls(env["CLOUD_ML_REGION"], signed, env["ANTHROPIC_VERTEX_PROJECT_ID"], file)
        found.arguments()
        return found

    def arguments(self) -> dict[str, Any]:
        """Return the arguments of the SDK's client, which finds the machine's identity by itself."""
        place = {"region": self.region, "project_id": self.project}
        if self.file is None:
            return place
        import google.auth
        from google.auth.exceptions import GoogleAuthError

        load: Any = google.auth.load_credentials_from_file
        try:
            # It warns against files from strangers, and this one is the user's own.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                credentials, _ = load(str(self.file), scopes=_GOOGLE_SCOPES)
        except (GoogleAuthError, OSError) as error:
            raise UsageError(f"a vertex/ model can't use {self.file}: {error.args[0]}") from None
        return place | {"credentials": credentials}


def _require(extra: str, module: str) -> None:
    if not (find_spec(module.partition(".")[0]) and find_spec(module)):
        raise UsageError(
            f"a {extra}/ model needs more packages: run pip install 'path/to/pytest-diagbench[{extra}]', "
            f"or pip install 'anthropic[{extra}]'"
        )
