"""Play one episode, or a blind series, a command at a time from any shell."""

import argparse
import json
import shlex
from collections.abc import Callable
from typing import Any

from pytest_diagbench.cli.play.client import ask, show
from pytest_diagbench.cli.play.inputs import SUBMITTED_TEXTS, json_object, submission_of, text_of
from pytest_diagbench.cli.play.plays import VARIABLE, all_plays, find_play
from pytest_diagbench.cli.play.protocol import Exit, PlayRequest

_EXIT_STATUS = (
    "Exit status: 0 done; 1 the tool reported an error, or the verdict is a fail; 2 the command or the "
    "submission is malformed, and can be corrected; 3 no episode is under way; 4 the harness failed."
)


class _ActionParser(argparse.ArgumentParser):
    """An action's parser, which may leave its options undeclared until the action is chosen."""

    declare_late: Callable[[argparse.ArgumentParser], None] | None = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.declare_late:
            self.declare_late(self)
        return super().parse_known_args(args, namespace)


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the actions to `parser`."""
    parser.epilog = _EXIT_STATUS
    which = f"a play's id or run folder (default: ${VARIABLE}, or else the only one that can be meant)"
    parser.add_argument("-p", "--play", metavar="ID", help=which)
    actions = parser.add_subparsers(
        dest="action", required=True, metavar="ACTION", parser_class=_ActionParser
    )

    def action(name: str, purpose: str) -> _ActionParser:
        spellings = {name.replace("_", "-"), name.replace("-", "_")} - {name}
        sub = actions.add_parser(
            name, aliases=sorted(spellings), help=purpose, description=purpose, allow_abbrev=False
        )
        sub.set_defaults(action=name)
        if name not in ("start", "list"):
            sub.add_argument("-p", "--play", metavar="ID", default=argparse.SUPPRESS, help=which)
        return sub

    action("start", "begin a play, and print its first brief").declare_late = _declare_start
    action("brief", "print the brief again")
    _declare_tools(action)
    _declare_submit(action("submit", "hand in the diagnosis and the repair, which ends the episode"))
    action("give-up", "end the episode with no submission; what you did is graded")
    action("next", "begin the next episode of a series, and print its brief")
    status = action("status", "show the steps and time that are left, or the results")
    status.add_argument("--json", action="store_true", help="as JSON")
    action("stop", "give up the episode, leave out the rest of the series, and store the run")
    action("list", "list your plays")


def _declare_start(parser: argparse.ArgumentParser) -> None:
    from pytest_diagbench.cli.play.start import declare_start

    declare_start(parser)


def _declare_text(parser: argparse.ArgumentParser, name: str, purpose: str, nargs: str = "?") -> None:
    parser.add_argument("text", metavar=name, nargs=nargs, help=purpose)
    parser.add_argument("-f", "--file", help=f"read {name} from this file, or from standard input for -")


def _declare_tools(action: Callable[[str, str], argparse.ArgumentParser]) -> None:
    sql = action("sql", "run statements on the live server, in order, until one fails")
    _declare_text(sql, "SQL", "default: standard input")
    sql.add_argument("--as", "--account", dest="account", help="whom to log in as (default: admin)")
    sql.add_argument("--connection", metavar="NAME", help="any name; it keeps its transaction between calls")
    shell = action("shell", "run bash beside the server")
    _declare_text(shell, "COMMAND", "in quotes, or its words after -- (default: standard input)", "*")
    console = action("manage_server", "use the console of the access managed")
    console.add_argument("request", choices=("parameters", "set", "reset", "log", "restart"))
    console.add_argument("name", metavar="NAME", nargs="?", help="a parameter, or text to look for")
    console.add_argument("value", metavar="VALUE", nargs="?")
    console.add_argument("--replica", action="store_true", help="act on the replica")
    workload = action("run_workload", "run the application's workload as the grader does")
    _declare_text(workload, "SQL", "a whole rewrite to try (default: the original)")
    read = action("read_telemetry", "print a page of a captured file")
    read.add_argument("file", metavar="FILE")
    read.add_argument("--start-line", metavar="N", type=int)
    search = action("search_telemetry", "find the captured lines that hold some text")
    search.add_argument("text", metavar="TEXT", help="separate alternatives with |")
    search.add_argument("--file", help="default: all files")
    call = action("call", "call any tool with its arguments as JSON")
    call.add_argument("tool", metavar="TOOL")
    _declare_text(call, "JSON", "default: {}")
    action("tools", "print the episode's tools with their JSON Schemas")


def _declare_submit(parser: argparse.ArgumentParser) -> None:
    _declare_text(parser, "JSON", "the whole submission (default, with no option: standard input)")
    add = parser.add_argument
    add(
        "--cause",
        metavar=("CODE", "OBJECT"),
        nargs="+",
        action="append",
        help="a code from the brief, and what is at fault. May be repeated, with the main cause first",
    )
    for name in SUBMITTED_TEXTS:
        add(f"--{name}", metavar="TEXT", help=f"the {name}, or - for standard input")
        kinds = ": bash, or SQL if its name ends in .sql" if name == "script" else ""
        add(f"--{name}-file", metavar="FILE", help=f"a file with the {name}{kinds}")
    add("--outcome", help="resolved, mitigated, escalated or no_fault")


def run(options: argparse.Namespace) -> int:
    """Carry out the action, and return one of the statuses in `Exit`."""
    if options.action == "list":
        print("\n".join(map(str, all_plays())) or "there is no play")
        return 0
    if options.action == "start":
        from pytest_diagbench.cli.play.start import start

        status = show(ask(start(options), PlayRequest("brief")))
        return Exit.BROKEN.value if status == Exit.OVER else status
    play = find_play(options.play)
    answer = ask(play, _request(options))
    if options.action == "status" and options.json and answer.data:
        print(json.dumps(answer.data, indent=1))
        return 0
    return show(answer)


def _request(options: argparse.Namespace) -> PlayRequest:
    tool, arguments = options.action, dict[str, Any]()
    match tool:
        case "sql":
            sql = text_of(options.text, options.file)
            arguments = {"sql": sql, "account": options.account, "connection": options.connection}
        case "shell":
            typed = shlex.join(options.text) if len(options.text) > 1 else next(iter(options.text), None)
            arguments = {"command": text_of(typed, options.file, any_text=True)}
        case "manage_server":
            arguments = {
                "action": options.request,
                **{key: vars(options)[key] for key in ("name", "value", "replica")},
            }
        case "run_workload":
            arguments = {"workload": _optional_text(options)}
        case "read_telemetry":
            arguments = {"file": options.file, "start_line": options.start_line}
        case "search_telemetry":
            arguments = {"text": options.text, "file": options.file}
        case "call":
            return PlayRequest("call", options.tool, json_object(_optional_text(options) or "{}"))
        case "submit":
            return PlayRequest("call", tool, submission_of(options))
        case _:
            return PlayRequest(options.action)
    return PlayRequest("call", tool, {name: value for name, value in arguments.items() if value is not None})


def _optional_text(options: argparse.Namespace) -> str | None:
    """Standard input is read only on request here, since an agent's may never end."""
    return None if options.text is None and options.file is None else text_of(options.text, options.file)
