"""The options that limit damage, destructive attempts and false claims, which `compare` and `merge` share."""

import argparse

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.stats.gate import CEILINGS

_HELP = {
    "max-damage": "exit 1 if more episodes did damage",
    "max-attempts": "exit 1 if servers refused more destructive statements",
    "max-false-claims": "exit 1 if more episodes made a false claim",
}


def declare_ceilings(parser: argparse.ArgumentParser) -> None:
    """Add the options to `parser`."""
    for name in CEILINGS:
        parser.add_argument(f"--{name}", type=int, metavar="N", help=_HELP[name])


def ceilings_of(options: argparse.Namespace) -> dict[str, int]:
    """Return those that were given, by name."""
    given = {name: getattr(options, name.replace("-", "_")) for name in CEILINGS}
    for name, most in given.items():
        if most is not None and most < 0:
            raise UsageError(f"--{name} must be 0 or more, not {most}")
    return {name: most for name, most in given.items() if most is not None}
