"""A case in the making, and the names that a model may give its files."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from pytest_diagbench.cases import files
from pytest_diagbench.episode.tools.rendering import capped
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.prompts import fence_for

Draft = Mapping[str, bytes]
"""Contents by relative path."""

SPEC_FILE = "case.yaml"
SETUP_FILE = "setup.sql"
WORKLOAD_FILE = "workload.sql"
INIT_FILE = "init.sql"
SUMMARY_FILE = "summary.md"
FIX_FILES = ("fixes/NAME.sql", "fixes/NAME.sh", "fixes/NAME.workload.sql")
CASE_FILES = (
    SPEC_FILE,
    "ground_truth.yaml",
    SETUP_FILE,
    WORKLOAD_FILE,
    INIT_FILE,
    "holdout.sql",
    "perturb.sql",
    "variants.yaml",
    "ops/NAME.md",
    "ops/NAME.txt",
    "ops/NAME.csv",
    *FIX_FILES,
    *(f"wrong_{name}" for name in FIX_FILES),
    "managed_fixes/NAME.sql",
    "managed_fixes/NAME.workload.sql",
)
NAME_RULE = "NAME is up to 60 letters, digits, hyphens and underscores"


def is_among(name: str, allowed: tuple[str, ...]) -> bool:
    """Tell whether `name` is allowed. NAME holds no dot or slash, so it can't lead out of a case's folder."""
    patterns = (re.escape(one).replace("NAME", "[A-Za-z0-9_-]{1,60}") for one in allowed)
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def text_of(draft: Draft, name: str) -> str:
    """Return the text of a draft's file, which is empty if there is no such file."""
    return files.text_of(name, draft.get(name, b""))


def read_draft(folder: Path) -> dict[str, bytes]:
    """Read every file below `folder`."""
    try:
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise CaseError(f"{error.filename}: {error.strerror}") from None


def write_draft(folder: Path, draft: Draft) -> None:
    """Write a draft to a new folder."""
    folder.mkdir(parents=True)
    for name, content in draft.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def with_keys(draft: Draft, keys: Mapping[str, object]) -> Draft:
    """Add the `keys` that a draft's case.yaml lacks. They go last, so that errors name the author's lines."""
    try:
        text = text_of(draft, SPEC_FILE)
        root = yaml.compose(text, yaml.SafeLoader)
    except (CaseError, yaml.YAMLError):
        return draft  # Loading the case says what is wrong.
    if not isinstance(root, yaml.MappingNode) or root.flow_style:
        return draft
    given = [key.value for key, _ in root.value]
    if not (missing := {key: value for key, value in keys.items() if value and key not in given}):
        return draft
    added = yaml.safe_dump(missing, sort_keys=False, allow_unicode=True, width=110)
    return {**draft, SPEC_FILE: f"{text.rstrip()}\n{added}".encode()}


def shown(draft: Draft) -> str:
    """Return a draft's files as Markdown for a prompt."""
    texts = {name: capped(_readable(draft, name)).rstrip() for name in draft}
    fence = fence_for(*texts.values())
    return "\n\n".join(f"`{name}`:\n{fence}\n{text}\n{fence}" for name, text in texts.items())


def _readable(draft: Draft, name: str) -> str:
    try:
        return text_of(draft, name)
    except CaseError:  # A dump may be in any encoding, or in a binary format.
        return "(It is not UTF-8 text, so it isn't shown. Don't rewrite it.)"
