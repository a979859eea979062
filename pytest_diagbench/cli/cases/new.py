"""Begin a case as a copy of one that is proven."""

import argparse
import os
import re
import shlex
import shutil
from pathlib import Path

from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import (
    CASE_FILES,
    DATASETS,
    datasets_for,
    find_case,
    require_outside_cases,
)
from pytest_diagbench.cases.dumps.dump import Dump, is_same_script, read_script
from pytest_diagbench.cases.files import read_text
from pytest_diagbench.cases.json_schema import schema_text
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import UsageError

_COPIED = ("*.sql", "fixes/[!.]*", "wrong_fixes/[!.]*")
_OF_THE_ORIGINAL = re.compile(r"^(smoke|family|twin|access):.*\n", re.MULTILINE)
_MODELINE = "# yaml-language-server: $schema="


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, whose name is the case's")
    parser.add_argument(
        "--like", required=True, metavar="CASE", help="a name from `diagbench list`, or a folder"
    )


def run(options: argparse.Namespace) -> int:
    """Copy the case, and print what to do next."""
    folder: Path = options.folder
    original = load_case(find_case(options.like))
    if isinstance(original, UnprovenCase):
        raise UsageError(f"{original.name} is unproven; begin with a case that has a fix")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder; name a new one")
    require_outside_cases(folder)
    used = {code for cause in original.truth.causes for code in (cause.code, *cause.also)}
    if private := sorted({*used, *original.truth.chain} - catalogue_for(folder).keys()):
        raise UsageError(
            f"{original.name} names the private causes {', '.join(private)}; "
            f"copy their causes.yaml to {folder.parent} first"
        )
    if original.dataset:
        found = datasets_for(folder, original.spec.engine).get(str(original.spec.dataset))
        if not found or not is_same_script(read_script(found, original.spec.engine), original.dataset):
            raise UsageError(
                f"{original.name} builds on {original.dataset.origin}; "
                f"copy that to {folder.parent / DATASETS} first"
            )
    try:
        for name, text in _files(original).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        for file in _streamed(original):
            copy = folder / os.path.relpath(file, original.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    except OSError as error:
        raise UsageError(f"can't write to {folder}: {error.strerror}") from None
    path = shlex.quote(str(folder))
    print(
        f"{folder} is a copy of {original.name}. Make it yours, in this order:\n"
        "  setup.sql, workload.sql   the healthy database, and what the application does\n"
        "  holdout.sql               if the case is about cost, the workload with other values\n"
        "  case.yaml                 the ticket, the fault and the symptom\n"
        "  ops/                      runbooks and notes, with the facts that decide between repairs\n"
        "  ground_truth.yaml         the causes\n"
        "  fixes/, wrong_fixes/      repairs that must pass, and tempting ones that must not\n"
        f"See the broken server: diagbench shell {path}\nProve the case:        diagbench check {path}"
    )
    return 0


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
    for name in CASE_FILES:
        schema = f".schemas/{name.removesuffix('.yaml')}.json"
        text = _OF_THE_ORIGINAL.sub("", read_text(original.folder / name))
        files[name] = text if text.startswith(_MODELINE) else f"{_MODELINE}{schema}\n{text}"
        files[schema] = schema_text(name)
    return files
