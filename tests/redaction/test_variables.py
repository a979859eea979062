import pytest

from pytest_diagbench.redaction.variables import secrets_of

RANDOM = "q7Zk2Lm9Xw4Rt8Bn3Vc6Hy1D"


@pytest.mark.parametrize(
    "name",
    [
        "GITHUB_TOKEN",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_ACCESS_KEY_ID",
        "PGPASSWORD",
        "MYSQL_PWD",
        "DB_PASS",
        "SSHPASS",
        "npm_config__authToken",
        "DD_APIKEY",
        "GH_PAT",
        "BASIC_AUTH",
        "SESSION_COOKIE",
        "TF_VAR_db_password",
        "GPG_PASSPHRASE",
        "OPENAI_API_KEY_2",
    ],
)
def test_a_value_is_a_secret_by_its_name(name):
    assert secrets_of({name: " made-up value\n"}) == {"made-up value"}


@pytest.mark.parametrize(
    ("name", "value", "secrets"),
    [
        ("ACME", RANDOM, {RANDOM}),
        ("REDIS_URL", "redis://:p%40ss-1@cache:6379/0", {"p%40ss-1", "p@ss-1"}),
        ("DATABASE_URL", "postgresql://app:a@b/c-1@db/shop", {"a@b/c-1"}),
        ("SENTRY_DSN", "https://0123456789abcdef@errors.invalid/7", {"0123456789abcdef"}),
        ("CHAT_WEBHOOK_URL", "https://chat.invalid/services/T01/xk29dj38sl47", {"xk29dj38sl47"}),
        ("BLOBS", "https://blobs.invalid/a?sv=2024&sig=made-up", {"made-up"}),
        ("CONN", "Server=db;User=app;Password=made-up;", {"made-up"}),
        ("JAVA_OPTS", "-Xmx1g -Ddb.password='made up'", {"made up"}),
        ("OTEL_HEADERS", "Authorization=Bearer%20made-up,team=db", {"made-up"}),
        ("REGISTRIES", '{"auths": {"a": {"auth": "made-up", "user": "ana"}}}', {"made-up"}),
    ],
)
def test_a_secret_is_found_by_its_looks_or_inside_another_value(name, value, secrets):
    assert secrets_of({name: value}) == secrets


def test_settings_paths_and_hashes_are_no_secrets():
    env = {
        "PWD": "/home/ana/Project2024/aB3dE5fG7",
        "SSH_AUTH_SOCK": "/tmp/ssh-1/agent.2",
        "GOOGLE_APPLICATION_CREDENTIALS": "/etc/key.json",
        "TOKEN_FILE": "token.txt",
        "TOKEN_URL": "https://login.invalid/authorization/token",
        "MAX_TOKENS": "32000",
        "TOKENIZERS_PARALLELISM": "false",
        "USE_AUTH": "true",
        "GIT_AUTHOR_NAME": "Ana Li",
        "GITHUB_SHA": "0123456789abcdef0123456789abcdef01234567",
        "MODEL": "meta-llama/Llama-3.1-8B-Instruct",
        "OPENAI_BASE_URL": "http://localhost:8000/v1",
    }
    assert secrets_of(env) == set()
