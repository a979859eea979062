"""Which values of an environment are secrets."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

# Anywhere in a name, as in PGPASSWORD; or as a word of it, unlike in MAX_TOKENS or KEYBOARD.
_SECRET_NAME = re.compile(
    r"SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|WEBHOOK|AUTHORIZATION|(?:TOKEN|(?:API|ACCESS|PRIVATE)KEY)(?![A-Z])"
    r"|_PWD|(?<![A-Z])(?:KEYS?|(?:DB|PG|SSH)?PASS|PW|PAT|AUTH|CREDS?|JWT|BEARER|COOKIE|SALT|DSN|SAS|SIG)(?![A-Z])"
)
_ABOUT_A_SECRET = re.compile(
    r"(?:FILE|PATH|DIR|SOCK|(?<![A-Z])(?:NAME|TYPE|MODE|METHOD|PLUGIN|ENV|USER(?:NAME)?|HOST|LIMIT|TTL|COUNT))$"
)
_SETTING = re.compile(r"true|false|yes|no|on|off|none|null|.{0,2}", re.IGNORECASE)
_PATH = re.compile(r"(?:~|\.\.?)?(?:/[\w.@ -]+)+/?")
_URL = re.compile(r"(?:jdbc:)?[a-z][\w+.-]*://[^/]*(?P<rest>.*)", re.IGNORECASE)
_LOGIN = re.compile(r"://(?:[^\s/:@]*:(?P<password>\S+?)|(?P<token>[^\s/:@]{16,}))@(?=[^\s@]*(?:[\s,]|$))")
_ASSIGNMENT = re.compile(
    r"(?<![\w-])(?P<name>[\w-]+)=(?:(?:Bearer|Basic)(?: |%20))?(?:'(?P<quoted>[^']+)'|(?P<bare>[^\s;&,]+))"
)
_TOKEN = re.compile(r"[\w+/=.:-]{20,}", re.ASCII)
_CHANGE = re.compile(r"(?<=[a-z])[A-Z\d]|(?<=[A-Z])\d|(?<=\d)[A-Za-z]")


def secrets_of(env: Mapping[str, str]) -> set[str]:
    """Return the values that are secrets by their names or their looks, and those inside URLs and JSON."""
    # pytest keeps the item's id there, which may name a setting such as `token_budget=1024`.
    named = ((name, value) for name, value in env.items() if name != "PYTEST_CURRENT_TEST")
    return {secret for name, value in named for secret in _remembered(name, value)}


def is_secret_name(name: str) -> bool:
    """Tell whether a variable of this name holds a secret, unlike `TOKEN_FILE` or `MAX_TOKENS`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper()
    return bool(_SECRET_NAME.search(words)) and not _ABOUT_A_SECRET.search(words)


def changes_in(text: str) -> int:
    """Count the changes between small letters, capitals and digits, which are many in a random string."""
    return len(_CHANGE.findall(text))


@lru_cache(maxsize=1024)
def _remembered(name: str, value: str) -> tuple[str, ...]:
    return tuple(_secrets(name, value.strip()))


def _secrets(name: str, value: str) -> Iterator[str]:
    for login in _LOGIN.finditer(value):
        yield from _both_spellings(login["password"] or login["token"])
    for pair in _ASSIGNMENT.finditer(value):
        if is_secret_name(pair["name"]) and not _SETTING.fullmatch(inner := pair["quoted"] or pair["bare"]):
            yield from _both_spellings(inner)
    if value.startswith("{"):
        yield from _members(value)
    if url := _URL.fullmatch(value):
        # Not the whole, whose scheme and host are ordinary text.
        parts = re.findall(r"[\w.~%-]{12,}", url["rest"]) if is_secret_name(name) else []
        yield from (part for part in parts if changes_in(part))
    elif _SETTING.fullmatch(value) or (_PATH.fullmatch(value) and not _looks_random(value)):
        return
    elif is_secret_name(name) or (_looks_random(value) and not _PATH.fullmatch(value)):
        yield re.sub(r"^(?:Bearer|Basic) ", "", value)


def _both_spellings(value: str) -> set[str]:
    return {value, unquote(value)}


def _members(document: str) -> set[str]:
    """Return the secrets of a JSON object, such as a service account's key file."""
    found: set[str] = set()

    def search(members: dict[str, object]) -> None:
        found.update(secrets_of({name: text for name, text in members.items() if isinstance(text, str)}))

    with suppress(ValueError, RecursionError):
        json.loads(document, object_hook=search)
    return found


def _looks_random(value: str) -> bool:
    """A commit's hash and a UUID have letters of one case only, and are no secrets."""
    has_all = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return bool(_TOKEN.fullmatch(value)) and has_all and changes_in(value) >= len(value) / 4
