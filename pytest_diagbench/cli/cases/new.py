"""Begin a case as a copy of one that is proven."""

import argparse
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import (
    APPLICATION_FILE,
    CASE_FILES,
    DATASETS,
    applications_for,
    datasets_for,
    find_case,
    require_outside_cases,
)
from pytest_diagbench.cases.dumps.dump import Dump, is_same_script, read_script
from pytest_diagbench.cases.files import read_text
from pytest_diagbench.cases.json_schema import schema_text
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.copying import bring_application, copy_files
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.schema import FORMAT, OUTAGE_FORMAT, Code
from pytest_diagbench.errors import UsageError

_COPIED = ("*.sql", "fixes/[!.]*", "wrong_fixes/[!.]*")
_OF_THE_ORIGINAL = re.compile(r"^(smoke|family|twin|access):.*\n", re.MULTILINE)
_APPLICATION = re.compile(r"^application:.*", re.MULTILINE)
_MODELINE = "# yaml-language-server: $schema="
_PARTS_OF_AN_OUTAGE = (
    "  case.yaml                 the ticket, the fault's history and the goals\n"
    "  ops/                      what it adds to the team's files, such as lines of changes.log\n"
    "  ground_truth.yaml         the causes\n"
    "  fixes/, wrong_fixes/      repairs that must pass, and tempting ones that must not\n"
)
_PARTS_OF_A_TUNING = (
    "  case.yaml                 the ticket, the objective, the operations and what must stay exact\n"
    "  ops/                      what it adds to the team's files\n"
    "  fixes/, wrong_fixes/      the record, plainer solutions, and tempting ones that must not pass\n"
)


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, whose name is the case's")
    parser.add_argument(
        "--like", required=True, metavar="CASE", help="a name from `diagbench list`, or a folder"
    )
    parser.add_argument(
        "--application",
        metavar="NAME",
        help="for an outage: begin an application too, as a copy of the outage's",
    )


def run(options: argparse.Namespace) -> int:
    """Copy the case, and print what to do next."""
    folder: Path = options.folder
    original = load_case(find_case(options.like))
    if isinstance(original, UnprovenCase):
        raise UsageError(f"{original.name} is unproven; begin with a case that has a fix")
    if isinstance(original, Shift):
        raise UsageError(
            f"{original.name} is a shift: make one with `diagbench shift`, or copy one of its outages"
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder; name a new one")
    require_outside_cases(folder)
    used = {code for cause in original.truth.causes for code in (cause.code, *cause.also)}
    if private := sorted({*used, *original.truth.chain} - catalogue_for(folder).keys()):
        raise UsageError(
            f"{original.name} names the private causes {', '.join(private)}; "
            f"copy their causes.yaml to {folder.parent} first"
        )
    if isinstance(original, Outage):
        return _copy_outage(original, folder, options.application)
    if options.application:
        raise UsageError(f"--application is for a copy of an outage, and {original.name} is none")
    if original.dataset:
        found = datasets_for(folder, original.spec.engine).get(str(original.spec.dataset))
        if not found or not is_same_script(read_script(found, original.spec.engine), original.dataset):
            raise UsageError(
                f"{original.name} builds on {original.dataset.origin}; "
                f"copy that to {folder.parent / DATASETS} first"
            )
    try:
        _write(folder, _files(original))
        for file in _streamed(original):
            copy = folder / os.path.relpath(file, original.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    except OSError as error:
        raise UsageError(f"can't write to {folder}: {error.strerror}") from None
    print(
        f"{folder} is a copy of {original.name}. Make it yours, in this order:\n"
        "  setup.sql, workload.sql   the healthy database, and what the application does\n"
        "  holdout.sql               if the case is about cost, the workload with other values\n"
        "  case.yaml                 the ticket, the fault and the symptom\n"
        "  ops/                      runbooks and notes, with the facts that decide between repairs\n"
        "  ground_truth.yaml         the causes\n"
        "  fixes/, wrong_fixes/      repairs that must pass, and tempting ones that must not\n"
        f"{_next_steps(folder)}"
    )
    return 0


def _copy_outage(original: Outage, folder: Path, name: str | None) -> int:
    is_tuning = isinstance(original, TuningCase)
    files = _for_editing(
        original.folder, ["case.yaml"] if is_tuning else CASE_FILES, OUTAGE_FORMAT, is_tuning
    )
    if name is not None:
        try:
            TypeAdapter(Code).validate_python(name)
        except ValidationError:
            raise UsageError(f"--application takes lower-case letters, digits and _, not {name}") from None
        files["case.yaml"], count = _APPLICATION.subn(f"application: {name}", files["case.yaml"])
        if not count:
            raise UsageError(f"{original.folder / 'case.yaml'}: put `application:` on a line of its own")
    try:
        if (copy := bring_application(original, folder, name)) and name:
            _write(copy, _for_editing(copy, [APPLICATION_FILE]))
        copy_files(original.folder, folder)
        _write(folder, files)
    except OSError as error:
        raise UsageError(f"can't write to {error.filename or folder}: {error.strerror}") from None
    home = f"{copy}, which is new" if copy else applications_for(folder)[original.outage.application]
    print(
        f"{folder} is a copy of {original.name}. Its application is {home}.\nMake it yours, in this order:\n"
        + "  the application           setup.sql, the services, jobs and invariants, and the runbooks\n"
        * bool(name)
        + (_PARTS_OF_A_TUNING if is_tuning else _PARTS_OF_AN_OUTAGE)
        + _next_steps(folder, is_tuning)
    )
    return 0


def _next_steps(folder: Path, is_tuning: bool = False) -> str:
    path = shlex.quote(str(folder))
    look = (
        "See what it costs:     diagbench measure" if is_tuning else "See the broken server: diagbench shell"
    )
    return f"{look} {path}\nProve the case:        diagbench check {path}"


def _streamed(original: Case) -> tuple[Path, ...]:
    return original.setup.files if isinstance(original.setup, Dump) else ()


def _files(original: Case) -> dict[str, str]:
    paths = [
        path
        for pattern in _COPIED
        for path in original.folder.glob(pattern)
        if path not in _streamed(original)
    ]
    files = {path.relative_to(original.folder).as_posix(): read_text(path) for path in paths}
    files |= {f"ops/{name}": text for name, text in original.ops.items()}
    return files | _for_editing(original.folder, CASE_FILES)


def _for_editing(
    source: Path, names: Sequence[str], case_format: int = FORMAT, is_tuning: bool = False
) -> dict[str, str]:
    """Return YAML files as a copy has them, each with a JSON Schema that it names."""
    files = {}
    for name in names:
        schema = f".schemas/{name.removesuffix('.yaml')}.json"
        text = _OF_THE_ORIGINAL.sub("", read_text(source / name))
        files[name] = text if text.startswith(_MODELINE) else f"{_MODELINE}{schema}\n{text}"
        files[schema] = schema_text(name, case_format, tuning=is_tuning)
    return files


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
