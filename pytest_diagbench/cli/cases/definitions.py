"""List, compose and expand the definitions of anomalies from which cases are made."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from pytest_diagbench.authoring.definitions.composition import (
    Definition,
    composites,
    load_definitions,
    resolve,
)
from pytest_diagbench.authoring.definitions.hints import expand
from pytest_diagbench.cli.options import declare_backend, lazy_bench
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import columns, printable


def declare_definitions(parser: argparse.ArgumentParser) -> None:
    """Add `--definitions`."""
    parser.add_argument(
        "--definitions",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a file of your own definitions; may be repeated",
    )


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="show a definition, or a composite such as mvcc+statistics"
    )
    declare_definitions(parser)
    parser.add_argument("--engine", choices=NAMES, help="only what can be staged on it")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--parts", type=int, choices=[2, 3], help="list the compatible composites")
    instead.add_argument("--expand", type=int, metavar="N", help="list up to N hinted forms of each")
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Print the definitions that were asked for."""
    known = load_definitions(options.definitions)
    named = {text: resolve(text, known) for text in options.names}
    if options.engine:
        named = {text: definition.on(options.engine) for text, definition in named.items()}
    if options.parts:
        found = {text: resolve(text, known) for text in composites(_singles(named) or known, options.parts)}
        _list(_for_engine(found, options.engine))
    elif options.expand is not None:
        _list_hinted(named or _for_engine(known, options.engine), options)
    elif named:
        print(printable("\n\n".join(map(_in_full, named.values()))))
    else:
        _list(_for_engine(known, options.engine))
    return 0


def _singles(named: Mapping[str, Definition]) -> Mapping[str, Definition]:
    for text, definition in named.items():
        if definition.parts > 1:
            raise UsageError(f"--parts combines single definitions; write {text.replace('+', ' ')}")
    return named


def _for_engine(definitions: Mapping[str, Definition], engine: str | None) -> dict[str, Definition]:
    return {text: found for text, found in definitions.items() if engine in (None, *found.engines)}


def _list(definitions: Mapping[str, Definition]) -> None:
    rows = [
        (text, ", ".join(found.categories), ", ".join(found.workloads), ", ".join(found.engines))
        for text, found in definitions.items()
    ]
    table = columns([("definition", "categories", "workloads", "engines"), *rows])
    print("\n".join(table) if rows else "none are compatible; name a composite, as in a+b, to see why")


def _list_hinted(definitions: Mapping[str, Definition], options: argparse.Namespace) -> None:
    bench = lazy_bench(options, trusted=True)
    rows = [("definition", "engine", "hint")]
    for definition in definitions.values():
        for engine in [options.engine] if options.engine else definition.engines:
            hinted = expand(bench, engine, definition, options.expand)
            rows += [(one.name, engine, one.hint) for one in hinted] or [(definition.name, engine, "none")]
    print("\n".join(columns(rows)))


def _in_full(definition: Definition) -> str:
    facts = {
        "categories": definition.categories,
        "workloads": definition.workloads,
        "engines": definition.engines,
    }
    heading = [definition.name, *(f"  {key:<10}  {', '.join(values)}" for key, values in facts.items())]
    return "\n\n".join(["\n".join(heading), definition.description, definition.playbook])
