"""Reading the parts that a case has in either format: its ground truth, its fixes, accounts and sessions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pytest_diagbench.cases.case import Fix, Source
from pytest_diagbench.cases.files import KeyPath, YamlFile, read_text, suggest
from pytest_diagbench.cases.schema import (
    ADMIN,
    APP,
    BYSTANDER,
    HARNESS,
    TRAFFIC,
    GroundTruth,
    Keep,
    Step,
    UnprovenTruth,
)
from pytest_diagbench.errors import CaseError

Problems = Iterator[tuple[KeyPath, str]]
_REWRITE = ".workload.sql"


def refuse(file: YamlFile, problems: Problems) -> None:
    """Raise `CaseError` with the line of each of the `problems`, if there are any."""
    if messages := [file.locate(keys, message) for keys, message in problems]:
        raise CaseError("\n".join(messages))


def read_source(path: Path) -> Source:
    """Return a file's text under its name."""
    return Source(str(path), read_text(path))


def read_truth(
    folder: Path, catalogue: Mapping[str, str], *, unfinished: bool, unproven: bool = False
) -> GroundTruth:
    """Return a case's ground truth, which an `unfinished` one may lack."""
    if unfinished and not (folder / "ground_truth.yaml").exists():
        return UnprovenTruth(summary="It is not written yet.")
    file = YamlFile(folder / "ground_truth.yaml")
    truth = file.parse(UnprovenTruth if unproven else GroundTruth)
    refuse(file, _truth_problems(truth, catalogue))
    return truth


def read_fixes(folder: Path, *, rewrite: bool) -> tuple[Fix, ...]:
    """Return the fixes in `folder`, by name. `rewrite` is whether they may rewrite the workload."""
    scripts: dict[str, Path] = {}
    rewrites: dict[str, Path] = {}
    for path in folder.glob("[!.]*"):
        if path.name.endswith(_REWRITE):
            if not rewrite:
                raise CaseError(f"{path}: a rewritten workload needs `rewrite: true` in case.yaml")
            rewrites[path.name.removesuffix(_REWRITE)] = path
        elif path.suffix not in (".sql", ".sh"):
            raise CaseError(f"{path}: a fix is named NAME.sql, NAME.sh or NAME{_REWRITE}")
        elif scripts.setdefault(path.stem, path) != path:
            raise CaseError(f"{path}: two fixes are named {path.stem}; rename one")
    return tuple(
        Fix(
            name=name,
            source=read_source(scripts[name]) if name in scripts else Source(str(rewrites[name]), ""),
            is_sql=name in scripts and scripts[name].suffix == ".sql",
            workload=read_source(rewrites[name]) if name in rewrites else None,
        )
        for name in sorted({*scripts, *rewrites})
    )


def read_managed_fixes(folder: Path, *, rewrite: bool) -> tuple[Fix, ...]:
    """Return the fixes for the access `managed`."""
    if script := next(folder.glob("[!.]*.sh"), None):
        raise CaseError(f"{script}: the access managed has no shell; write this fix as {script.stem}.sql")
    return read_fixes(folder, rewrite=rewrite)


def account_problems(key: str, accounts: Sequence[str]) -> Problems:
    """Yield the accounts under `key` whose names are taken."""
    for index, account in enumerate(accounts):
        if account in (ADMIN, APP, BYSTANDER, TRAFFIC, HARNESS):
            yield (key, index), f"every server has the account {account} already; choose another name"


def session_problems(steps: Sequence[tuple[KeyPath, Step]], keep: Keep) -> Problems:
    """Yield what is wrong with the sessions that some steps open, and with those to `keep`."""
    sessions: dict[str, Step] = {}
    for index, (path, step) in enumerate(steps):
        beside = [name for name, one in sessions.items() if one.is_on_replica == step.is_on_replica]
        if step.restarts and beside:
            yield path, f"this step restarts the server: put it before {beside[0]} opens"
        if step.session is None or (first := sessions.setdefault(step.session, step)) is step:
            continue
        if any(other.session == step.session and other.then != "hold" for _, other in steps[:index]):
            yield (*path, "session"), f"{step.session} is still busy and can run nothing more"
        is_set = {"account", "copies"} & step.model_fields_set
        if is_set and (step.account, step.copies) != (first.account, first.copies):
            yield path, f"`as` and `copies` are set by the first step of {step.session}"
    for index, name in enumerate(keep.sessions):
        if name not in sessions:
            hint = suggest(name, list(sessions))
            yield ("keep", "sessions", index), f"no fault step opens a session named {name}{hint}"


def _truth_problems(truth: GroundTruth, catalogue: Mapping[str, str]) -> Problems:
    used: list[tuple[KeyPath, str]] = [(("chain", index), code) for index, code in enumerate(truth.chain)]
    for index, cause in enumerate(truth.causes):
        used += [(("causes", index, "code"), cause.code)]
        used += [(("causes", index, "also"), code) for code in cause.also]
        if cause.code in (earlier.code for earlier in truth.causes[:index]):
            yield ("causes", index, "code"), f"{cause.code} is listed twice; give it all of its objects once"
    for keys, code in used:
        if code not in catalogue:
            hint = suggest(code, list(catalogue))
            yield keys, f"unknown cause {code}{hint}; add it to a causes.yaml in a folder above the case"
