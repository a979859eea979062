"""Azure, Bedrock and Vertex through their SDKs' clients, with made-up credentials and a server on loopback."""

import json
import os

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm import cloud_login
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.loop import Ending
from pytest_diagbench.llm.models import PLACEHOLDER_KEY, choose_models
from tests.support.clouds import GOOGLE_TOKEN, CloudEndpoint, aws_frame
from tests.support.endpoint import Call, HttpError, in_order
from tests.support.endpoint_host import KEY, SUBMIT, run_at

ADD = Call("add", {"numbers": [19, 23]})
CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
AWS = {"AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "AKIAMADEUP", "AWS_SECRET_ACCESS_KEY": "made-up"}
GOOGLE = {"CLOUD_ML_REGION": "us-east5", "ANTHROPIC_VERTEX_PROJECT_ID": "ours"}


@pytest.fixture
def cloud(monkeypatch, tmp_path):
    """The libraries find none of this host's credentials, and take our server for any other address."""
    with CloudEndpoint(in_order(ADD, SUBMIT)) as endpoint:
        for name in [
            name for name in os.environ if name.upper().startswith(("AWS_", "GOOGLE_", "HTTP", "NO_PROXY"))
        ]:
            monkeypatch.delenv(name)
        for name in ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, endpoint.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("NO_GCE_CHECK", "true")
        monkeypatch.setenv("HOME", str(tmp_path))
        yield endpoint


def finish(cloud, name, env, urls=()):
    """The headers of a conversation that adds two numbers and submits."""
    (model,) = choose_models([name], urls, env | {"DIAGBENCH_MAX_RETRY_WAIT": "0"})
    done = run_at(cloud, model)
    assert (str(model), done.ending, done.requests[-1].results[0].text) == (name, Ending.FINISHED, "42")
    assert (done.requests[-1].model, done.replies[-1].usage.output_tokens) == (model.name, 10)
    return done.requests[-1].headers


@pytest.mark.parametrize(
    ("suffix", "env", "path", "header"),
    [
        ("/", {}, "/openai/v1/responses", "authorization"),
        ("", {"OPENAI_API_VERSION": "2025-04-01"}, "/openai/responses?api-version=2025-04-01", "api-key"),
        ("/openai/v1?api-version=preview", {}, "/openai/v1/responses?api-version=preview", "api-key"),
        (
            "?api-version=1",
            {"DIAGBENCH_OPENAI_API": "chat"},
            "/openai/deployments/ours/chat/completions?api-version=1",
            "api-key",
        ),
        (
            "/openai/deployments/ours/chat/completions?api-version=1",
            {},
            "/openai/deployments/ours/chat/completions?api-version=1",
            "api-key",
        ),
        (
            "?api-version=1",
            {"AZURE_OPENAI_API_KEY": "", "AZURE_OPENAI_AD_TOKEN": KEY},
            "/openai/responses?api-version=1",
            "authorization",
        ),
    ],
)
def test_azure_is_reached_by_its_endpoint_or_the_portals_target_uri(cloud, suffix, env, path, header):
    usual = {
        "AZURE_OPENAI_ENDPOINT": cloud.url,
        "AZURE_OPENAI_API_KEY": KEY,
        "OPENAI_API_KEY": "sk-not-azures",
    }

    headers = finish(cloud, "azure/ours", usual | env, [cloud.url + suffix])

    assert (cloud.paths[-1], headers[header].removeprefix("Bearer ")) == (path, KEY)
    assert "sk-not-azures" not in str(headers)


@pytest.mark.parametrize(
    ("env", "login"),
    [
        (AWS, "AWS4-HMAC-SHA256 Credential=AKIAMADEUP/"),
        ({"AWS_PROFILE": "team"}, "AWS4-HMAC-SHA256 Credential=AKIAOFTHETEAM/"),
        (AWS | {"AWS_BEARER_TOKEN_BEDROCK": KEY}, f"Bearer {KEY}"),
    ],
)
def test_bedrock_requests_are_signed_and_its_binary_stream_is_read(cloud, tmp_path, env, login):
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/config").write_text(
        "[profile team]\nregion = eu-west-1\naws_access_key_id = AKIAOFTHETEAM\naws_secret_access_key = x\n"
    )

    headers = finish(cloud, f"bedrock/{CLAUDE}", env | {"ANTHROPIC_BEDROCK_BASE_URL": cloud.url})

    assert headers["authorization"].startswith(login)
    assert cloud.paths == [f"/model/{CLAUDE}/invoke-with-response-stream"] * 2


def test_bedrocks_failures_are_told_apart(cloud):
    env = AWS | {"ANTHROPIC_BEDROCK_BASE_URL": cloud.url, "DIAGBENCH_MAX_RETRY_WAIT": "0"}
    (model,) = choose_models([f"bedrock/{CLAUDE}"], [], env)
    throttled = aws_frame(
        {"message": "Too many tokens"}, message_type="exception", exception_type="throttlingException"
    )
    cloud.script = in_order(throttled, ADD, HttpError(400, "Input is too long for requested model."))
    assert run_at(cloud, model).ending is Ending.CONTEXT_FULL
    cloud.script = in_order(HttpError(400, "The provided model identifier is invalid."))
    with pytest.raises(AccountError, match="no such model"):
        run_at(cloud, model)


def test_vertex_trades_a_service_account_for_a_token(cloud, tmp_path):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "client_email": "a@example.test", "private_key": key.decode()}
    (file := tmp_path / "account.json").write_text(json.dumps(account | {"token_uri": f"{cloud.url}/token"}))
    env = {"GOOGLE_APPLICATION_CREDENTIALS": str(file), "ANTHROPIC_VERTEX_BASE_URL": f"{cloud.url}/v1"}

    headers = finish(cloud, "vertex/claude@1", GOOGLE | env)

    assert headers["authorization"] == f"Bearer {GOOGLE_TOKEN}"
    route = "/v1/projects/ours/locations/us-east5/publishers/anthropic/models/claude@1:streamRawPredict"
    assert cloud.paths == ["/token", route, route]


@pytest.mark.parametrize(("name", "suffix"), [("azure/a", ""), ("bedrock/a", ""), ("vertex/a", "/v1")])
def test_a_clouds_credentials_go_to_no_other_server(cloud, monkeypatch, name, suffix):
    env = (
        AWS
        | GOOGLE
        | dict.fromkeys(
            ("AZURE_OPENAI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "CLOUDSDK_AUTH_ACCESS_TOKEN"), KEY
        )
    )
    for variable, value in env.items():
        monkeypatch.setenv(variable, value)

    headers = finish(cloud, name, env, [cloud.url + suffix])

    assert headers["authorization"] == f"Bearer {PLACEHOLDER_KEY}"
    assert KEY not in str(headers)


@pytest.mark.parametrize(
    ("name", "env", "remedy"),
    [
        ("azure/a", {"AZURE_OPENAI_API_KEY": KEY}, "set AZURE_OPENAI_ENDPOINT"),
        ("azure/a", {"AZURE_OPENAI_ENDPOINT": "https://a.openai.azure.com"}, "set AZURE_OPENAI_API_KEY"),
        ("bedrock/a", {}, "set AWS_REGION"),
        ("bedrock/a", {"AWS_REGION": "eu-west-1"}, "needs credentials: set AWS_BEARER_TOKEN_BEDROCK"),
        ("bedrock/a", {"AWS_PROFILE": "absent"}, r"profile \(absent\) could not be found"),
        ("vertex/a", {}, "needs CLOUD_ML_REGION"),
        ("vertex/a", GOOGLE, "needs credentials: run `gcloud"),
        ("vertex/a", GOOGLE | {"GOOGLE_APPLICATION_CREDENTIALS": "absent.json"}, "can't use .*absent.json"),
    ],
)
def test_what_a_cloud_lacks_is_named_and_no_metadata_service_is_asked(cloud, name, env, remedy):
    with pytest.raises(UsageError, match=remedy):
        choose_models([name], [], env)

    assert cloud.paths == []


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(cloud_login, "find_spec", lambda name: None)

    with pytest.raises(UsageError, match=r"pytest-diagbench\[bedrock\]"):
        choose_models(["bedrock/a"], [], AWS)


def test_a_clouds_model_has_that_clouds_price(cloud):
    azure = {"AZURE_OPENAI_ENDPOINT": "https://a.openai.azure.com", "AZURE_OPENAI_API_KEY": KEY}
    env = AWS | GOOGLE | azure | {"CLOUDSDK_AUTH_ACCESS_TOKEN": KEY}
    names = ["azure/gpt-4.1", f"bedrock/{CLAUDE}", "vertex/claude-sonnet-4-5@20250929", "azure/unheard-of"]

    assert [Prices.load(None).knows(model) for model in choose_models(names, [], env)] == [True] * 3 + [False]
