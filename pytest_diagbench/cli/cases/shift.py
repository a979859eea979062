"""Make an on-call case of several outages of one application, picked by a seed."""

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import yaml

from pytest_diagbench.cases.discovery import applications_for, locate, require_outside_cases
from pytest_diagbench.cases.oncall.loading import read_application
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import ShiftSpec
from pytest_diagbench.cases.oncall.shifts.loading import OUTAGES, load_part, outages_for
from pytest_diagbench.cases.oncall.shifts.picking import pick_shift
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("application", metavar="APPLICATION", help="its name, such as market")
    parser.add_argument("--size", type=int, required=True, metavar="N", help="how many outages")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="picks them. The default is 0")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="DIR",
        help="a new folder. The default is shifts/APPLICATION_shift_N_seed_S",
    )
    parser.add_argument(
        "--from",
        dest="pool",
        metavar="PATH",
        help=f"a folder of outages to pick from, in place of the shipped ones and each `{OUTAGES}` above DIR",
    )


def run(options: argparse.Namespace) -> int:
    """Write the shift, and print what to do next."""
    name, size, seed = options.application, options.size, options.seed
    if size < 1 or seed < 0:
        raise UsageError("--size must be 1 or more, and --seed 0 or more")
    folder: Path = options.out or Path("shifts", f"{name}_shift_{size}_seed_{seed}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder; name a new one")
    require_outside_cases(folder)
    pool = _pool(name, folder, options.pool)
    shift = pick_shift(read_application(pool[0].application_folder)[1], pool, size, seed)
    near = outages_for(folder, None)
    if any(near.get(one.name) != one.folder for one in pool):
        path = os.path.relpath(locate(options.pool).resolve(), folder.resolve())
        shift = shift.model_copy(update={"pool": path})
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "case.yaml").write_text(_as_yaml(shift), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"can't write to {folder}: {error.strerror}") from None
    late = sum(bool(part.step) for part in shift.parts)
    print(printable(f"{folder} is a shift of {name}: {size - late} at the start, and {late} later."))
    print(printable(f"Prove it: diagbench check {shlex.quote(str(folder))}"))
    return 0


def _pool(application: str, folder: Path, source: str | None) -> Sequence[Outage]:
    path = None if source is None else locate(source)
    if path and not path.is_dir():
        raise UsageError(f"--from: {path} is not a folder")
    pool = [part for case in outages_for(folder, path).values() if (part := load_part(case, application))]
    known = applications_for(path / OUTAGES if path else folder)
    if len({one.application_folder for one in pool}) > 1:  # A user's own application hides a shipped one.
        pool = [one for one in pool if one.application_folder == known.get(application)]
    if not pool:
        place = f"in {path}" if path else f"shipped, or in a folder `{OUTAGES}` above {folder}"
        others = (
            f". The applications are {', '.join(sorted(known))}" if application not in known and known else ""
        )
        raise UsageError(f"no outage of {application} is {place}; name their folder with --from{others}")
    return pool


def _as_yaml(shift: ShiftSpec) -> str:
    keys = shift.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"smoke", "access"})
    return yaml.safe_dump(keys, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)
