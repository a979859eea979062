"""Open a SQL prompt on a case's broken server, which is discarded afterwards."""

import argparse
import signal
import sys
from contextlib import ExitStack, closing

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.ops import as_telemetry
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.cli.options import (
    chosen_case,
    declare_backend,
    declare_case,
    declare_server,
    open_bench,
)
from pytest_diagbench.cli.run.live_files import live_files
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.workload.services.application import RunningApplication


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
        fault = None if options.healthy else episode.inject()
        if fault:
            fault.start_traffic()
        if isinstance(fault, OutageFault):
            parts = _on_call(stack, fault.running)
        elif isinstance(case, Outage):
            running = stack.enter_context(closing(RunningApplication(server, case)))
            running.traffic.start()
            parts = _on_call(stack, running)
        else:
            shown = {**as_telemetry(case.ops), "Workload": case.workload.text}
            parts = "\n".join(f"{title}:\n{text}" for title, text in shown.items())
        print(f"Ticket: {case.spec.ticket}\n\n{parts}", file=sys.stderr, flush=True)
        # Ctrl-C is for the client, to cancel a statement with.
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, lambda *_: None))
        try:
            return server.box.attach(options.account)
        except ConnectionRefusedError as error:
            raise HarnessError(f"there is no prompt to open, as the server is not running: {error}") from None


def _on_call(stack: ExitStack, running: RunningApplication) -> str:
    """Keep a copy of the team's files for as long as `stack` lasts, and return what to say of them."""
    folder = stack.enter_context(live_files(running))
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    lines = [f"The team's files, $OPS, are copied to {folder} every second:", *(f"  {n}" for n in names)]
    events = " Later events don't come, since no steps are counted." * bool(running.case.outage.events)
    return "\n".join([*lines, "", f"The services are sending requests.{events}", ""])
