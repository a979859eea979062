"""A case in the making, and the names that a model may give its files."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from pytest_diagbench.cases import files
from pytest_diagbench.cases.dumps.dump import sha256_of
from pytest_diagbench.episode.tools.rendering import capped
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.prompts import fence_for

_HELD_BYTES = 4 << 20


@dataclass(frozen=True)
class LargeFile:
    """A file of a draft that stays on disk, such as a dump. It is compared and hashed by its content."""

    path: Path = field(compare=False, repr=False)
    sha256: str


Draft = Mapping[str, bytes | LargeFile]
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
    content = draft.get(name, b"")
    return files.read_text(content.path) if isinstance(content, LargeFile) else files.text_of(name, content)


def read_draft(folder: Path) -> dict[str, bytes | LargeFile]:
    """Read every file below `folder`, but for the large ones."""

    def content(path: Path) -> bytes | LargeFile:
        return LargeFile(path, sha256_of(path)) if path.stat().st_size > _HELD_BYTES else path.read_bytes()

    try:
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): content(path) for path in paths}
    except OSError as error:
        raise CaseError(f"{error.filename}: {error.strerror}") from None


def write_draft(folder: Path, draft: Draft) -> None:
    """Write a draft to a new folder."""
    folder.mkdir(parents=True)
    for name, content in draft.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, LargeFile):
            shutil.copyfile(content.path, folder / name)
        else:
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
    if isinstance(draft[name], LargeFile):
        return "(It is too large to be shown. Don't rewrite it.)"
    try:
        return text_of(draft, name)
    except CaseError:  # A dump may be in any encoding, or in a binary format.
        return "(It is not UTF-8 text, so it isn't shown. Don't rewrite it.)"
