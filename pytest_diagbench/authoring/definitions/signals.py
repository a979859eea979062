"""The errors and timeouts of a pinned server, read from it once."""

from pathlib import Path

from pydantic import TypeAdapter

from pytest_diagbench.cache.fingerprint import fingerprint
from pytest_diagbench.engines.catalog import Signal
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.host_lock import hold_host

_SIGNALS = TypeAdapter(list[Signal])


def cached_signals(bench: Bench, engine: Engine) -> list[Signal]:
    """Return the errors and timeouts of `engine`, starting a server only if they aren't cached."""

    def build(path: Path) -> None:
        bench.progress(f"reading the errors and timeouts of {engine.title} (once)")
        with (
            hold_host(bench.cache, bench.progress, alone=False),
            bench.templates.empty_server(engine) as server,
        ):
            signals = engine.catalog.signals(server.query, server.output)
        if missing := {"error", "timeout"} - {signal.kind for signal in signals}:
            raise HarnessError(
                f"{engine.title} listed no {min(missing)}s, so its installation may be incomplete. "
                "Run `diagbench cache prune --all servers`, and try again."
            )
        path.write_bytes(_SIGNALS.dump_json(signals))

    name = f"signals/{engine.name}-{fingerprint(bench.cache, ('engines',))}.json"
    return _SIGNALS.validate_json(bench.cache.file(name, build).read_bytes())
