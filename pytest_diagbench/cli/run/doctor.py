"""Show what this host can run, and the remedy for what it can't."""

import argparse
import shutil
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pytest_diagbench.backends.choice import BACKENDS
from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cli.options import tell
from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import DiagbenchError
from pytest_diagbench.llm.models import choose_models, environment
from pytest_diagbench.servers.templates import Templates

_NEEDED_BYTES = 4 << 30


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.epilog = (
        "It starts real servers, and so downloads them if need be. It exits 0 if both engines can run."
    )


def run(options: argparse.Namespace) -> int:
    """Try the cache, each backend and engine, and the model's settings. Return 0 if both engines can run."""
    cache = Cache.default()
    working = set()
    if _report("cache", partial(_cache, cache)):
        for name, create in BACKENDS.items():
            backend = create(cache, tell)
            if _report(f"backend {name}", partial(_backend, backend)):
                templates = Templates(backend, cache, tell)
                working |= {e for e in NAMES if _report(f"{e} on {name}", partial(_engine, templates, e))}
    _report("model", _model)
    return 0 if working == set(NAMES) else 1


def _report(subject: str, examine: Callable[[], str]) -> bool:
    try:
        works, detail = True, examine()
    except (DiagbenchError, SqlError) as error:
        works, detail = False, str(error)
    print(
        f"{'ok' if works else 'NO':<3} {subject:<20} {textwrap.indent(detail, ' ' * 25).lstrip()}", flush=True
    )
    return works


def _cache(cache: Cache) -> str:
    with cache.lock("doctor"):
        free = shutil.disk_usage(cache.root).free
    advice = "; the corpus needs about 4, so free some or set DIAGBENCH_CACHE" if free < _NEEDED_BYTES else ""
    return f"{cache.root}, {free / 1e9:.0f} GB free{advice}"


def _backend(backend: Backend) -> str:
    backend.probe()
    return "isolated" if backend.isolated else "no sandbox: `auto` uses it only for agents without a model"


def _engine(templates: Templates, name: str) -> str:
    with templates.empty_server(get_engine(name)) as server:
        return str(server.query("SELECT version()").rows[0][0]).partition(" on ")[0]


def _model() -> str:
    return f"`react` would use {choose_models([], [], environment(Path.cwd()))[0]}; its key was not tried"
