"""A second server in a primary's box, where the same shell reaches both."""

import shlex
import time
from collections.abc import Mapping
from contextlib import nullcontext

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError, Unsupported
from pytest_diagbench.servers.server import Server

PATIENCE_SECONDS = 15.0
_HELD_UP_SECONDS = 2.0
_LONGEST_SECONDS = 120.0
_POLL_SECONDS = 0.02


def add_replica(primary: Server, settings: Mapping[str, str]) -> None:
    """Make a replica by copying a primary that has its data and has yet to start."""
    engine, layout = primary.engine, primary.box.layout
    if engine.replication.needs_network and not layout.private_network:
        raise Unsupported(
            f"a replica of {engine.title} needs a private network, which this backend lacks; "
            "use the backend local or docker"
        )
    replica = primary.replica = Server(engine, primary.box, is_replica=True)
    replica.kills = primary.kills
    variables = shlex.join(f"{name}={value}" for name, value in replica.environment.items())
    command = f'#!/usr/bin/env bash\nexec env {variables} "$@"\n'
    folders = " ".join(f"{Layout.REPLICA}/{folder}" for folder in Layout.FOLDERS)
    primary.require(
        f'set -e; cd "$DB_ROOT"; mkdir -m 700 {Layout.REPLICA} {folders}\n'
        f"cp -a data/. {Layout.REPLICA}/data\n"
        f"printf %s {shlex.quote(command)} > bin/on-replica; chmod +x bin/on-replica",
        "copy",
    )
    replica.configure({**settings, **engine.replication.replica_settings(layout)})
    replica.require(engine.replication.convert_script, "make a replica of")


def start_replica(primary: Server) -> None:
    """Start the replica of a running primary, and wait until it follows."""
    replica, replication = primary.replica, primary.engine.replication
    assert replica
    try:
        for statement in replication.prepare_primary_sql:
            primary.query(statement)
        replica.require("start-server", "start the replica of")
        for statement in replication.start_replica_sql:
            replica.query(statement)
        trouble = catch_up(primary, _LONGEST_SECONDS)
    except SqlError as error:
        trouble = f"could not be set up: {error}"
    if trouble:
        raise HarnessError(f"the replica {trouble}")


def catch_up(primary: Server, patience: float | None = None) -> str | None:
    """Wait until the replica, if any, has all that the primary has now. Returns what is wrong if it won't.

    One that is meant to follow is given up on after `patience` seconds without getting further.
    """
    replica, replication = primary.replica, primary.engine.replication
    if replica is None:
        return None
    position = replication.position(primary.quick_query)
    started = moved = time.monotonic()
    applied = None
    while True:
        try:
            seen = replication.status(replica.quick_query, position)
        except SqlError as error:
            if replica.pid() is None:
                return "is not running"
            trouble = f"can't be inspected: {error.message}"
        else:
            if seen.obstacle or (seen.is_connected and seen.has_arrived):
                return seen.obstacle
            trouble = "doesn't catch up" if seen.is_connected else "doesn't connect to the primary"
            if seen.applied != applied:
                applied, moved = seen.applied, time.monotonic()
            if seen.is_held_up and time.monotonic() - moved >= _HELD_UP_SECONDS:
                return "is held up by a session"
        now = time.monotonic()
        if (
            now - moved >= (PATIENCE_SECONDS if patience is None else patience)
            or now - started > _LONGEST_SECONDS
        ):
            return trouble
        time.sleep(_POLL_SECONDS)


def erase_history(primary: Server, *, wait: bool) -> None:
    """Erase the statements run so far from whichever servers are up, short of what the replica still needs.

    Without `wait`, the replica is taken to be behind.
    """
    engine, replica = primary.engine, primary.replica
    running = [server for server in (primary, replica) if server and server.is_up()]
    follows = len(running) == 2 and wait and catch_up(primary) is None
    with engine.replication.detached(primary.query, replica.query) if replica and follows else nullcontext():
        for server in running:
            engine.history.erase(
                server.query, server.output, replica_is_behind=bool(server.replica) and not follows
            )
    if follows and (trouble := catch_up(primary, _LONGEST_SECONDS)):
        raise HarnessError(f"the replica {trouble}")
