"""Asking before a user's own data is sent to a model on another host."""

import argparse
import ipaddress
import sys
from collections.abc import Callable
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.models import Model
from pytest_diagbench.results.reports.text import printable

DUMP_WARNING = "The model can read every row of this file with its tools, and none is masked."


def require_consent(options: argparse.Namespace, model: Model, what: str, shown: Callable[[], str]) -> None:
    """Return if `what` stays on this machine, or the user lets it go. Otherwise raise `UsageError`.

    A user at a terminal is shown the text that `shown` returns, and asked. Any other must give `--yes`.
    """
    if options.yes or not (destination := _destination(model)):
        return
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError(
            f"nothing was sent: {what} would go to {destination}, and there is no terminal to ask at. "
            "Run this at one to see what would go, or add --yes if you have seen it"
            + " with --dry-run"
            * hasattr(options, "dry_run")
        )
    print(printable(shown()), end="\n\n")
    try:
        answer = input(
            f"Check the text above for names and other private data. Send it to {destination}? [y/N] "
        )
    except EOFError:
        answer = ""
    if answer.strip().lower() not in ("y", "yes"):
        raise UsageError(f"nothing was sent to {destination}")


def _destination(model: Model) -> str | None:
    """Return where a request to `model` goes, or None if it stays on this machine. No name is looked up."""
    if not model.base_url:
        return f"the provider of {model}"
    url, proxies = urlsplit(model.base_url), getproxies()
    if not _is_loopback(url.hostname):
        return url.hostname
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if proxy and not proxy_bypass(url.hostname or ""):
        host = urlsplit(proxy if "://" in proxy else f"//{proxy}").hostname
        return None if _is_loopback(host) else f"the proxy {host}"
    return None


def _is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"
