"""Open a SQL prompt on a case's broken server, which is discarded afterwards."""

import argparse
import signal
import sys
from contextlib import ExitStack

from pytest_diagbench.cases.ops import as_telemetry
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.cli.options import (
    chosen_case,
    declare_backend,
    declare_case,
    declare_server,
    open_bench,
)
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import HarnessError


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    declare_case(parser)
    parser.add_argument("--as", dest="account", default=ADMIN, help="the account (default: admin)")
    parser.add_argument("--healthy", action="store_true", help="leave the fault out")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Open the prompt, and return the client's exit status."""
    case = chosen_case(options)
    with ExitStack() as stack:
        episode = stack.enter_context(Episode(open_bench(options), case))
        server = episode.prepare()
        # The symptom is not proven here, since an author comes to find out why it doesn't show.
        if not options.healthy:
            episode.inject().start_traffic()
        shown = {**as_telemetry(case.ops), "Workload": case.workload.text}
        parts = "\n".join(f"{title}:\n{text}" for title, text in shown.items())
        print(f"Ticket: {case.spec.ticket}\n\n{parts}", file=sys.stderr, flush=True)
        # Ctrl-C is for the client, to cancel a statement with.
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, lambda *_: None))
        try:
            return server.box.attach(options.account)
        except ConnectionRefusedError as error:
            raise HarnessError(f"there is no prompt to open, as the server is not running: {error}") from None
