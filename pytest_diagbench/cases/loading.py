"""From a folder to a `Case`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, RepairCase, Source, UnprovenCase
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import BASES, DATASETS, datasets_for, dump_for
from pytest_diagbench.cases.dumps.dump import find_script, read_script
from pytest_diagbench.cases.files import KeyPath, YamlFile, read_text, suggest
from pytest_diagbench.cases.ops import read_ops
from pytest_diagbench.cases.schema import (
    ADMIN,
    APP,
    AT_REPLICA,
    BYSTANDER,
    HARNESS,
    REPLICATOR,
    TRAFFIC,
    Bound,
    GroundTruth,
    Spec,
    UnprovenTruth,
)
from pytest_diagbench.errors import CaseError

Problems = Iterator[tuple[KeyPath, str]]
_REWRITE = ".workload.sql"


def load_case(folder: Path, *, unfinished: bool = False) -> Case:
    """Read and validate a case without starting a server.

    An `unfinished` one may lack its ground truth and its fixes. It can be measured, and not graded.
    """
    spec_file = YamlFile(folder / "case.yaml")
    spec = spec_file.parse(Spec)
    _refuse(spec_file, _spec_problems(spec))
    catalogue = catalogue_for(folder)
    truth: GroundTruth = UnprovenTruth(summary="It is not written yet.")
    if not unfinished or (folder / "ground_truth.yaml").exists():
        truth_file = YamlFile(folder / "ground_truth.yaml")
        truth = truth_file.parse(UnprovenTruth if spec.unproven else GroundTruth)
        _refuse(truth_file, _truth_problems(truth, catalogue))
    fixes = _fixes(folder / "fixes", spec)
    return _kind_of(spec, fixes, folder / "fixes", unfinished)(
        folder=folder,
        spec=spec,
        truth=truth,
        dataset=_dataset(folder, spec_file, spec),
        setup=read_script(find_script(folder, "setup"), spec.engine),
        workload=_source(folder / "workload.sql"),
        init=_optional_source(folder / "init.sql"),
        perturb=_optional_source(folder / "perturb.sql"),
        fixes=fixes,
        wrong_fixes=_fixes(folder / "wrong_fixes", spec),
        managed_fixes=_managed_fixes(folder / "managed_fixes", spec),
        catalogue=catalogue,
        fault_files=(_source(folder / spec.injector),) if spec.injector else (),
        dump=_dump(folder, spec_file, spec),
        holdout=_optional_source(folder / "holdout.sql"),
        ops=read_ops(folder),
    )


def _kind_of(spec: Spec, fixes: tuple[Fix, ...], where: Path, unfinished: bool) -> type[Case]:
    if spec.unproven:
        if fixes:
            raise CaseError(f"{where}: a case with `unproven: true` has no fixes; remove them, or that key")
        return UnprovenCase
    if spec.expect:
        if fixes:
            raise CaseError(f"{where}: a case with `expect: no_change` has no fixes")
        return FalseAlarm
    if not (fixes or unfinished):
        raise CaseError(f"{where}: a case needs at least one fix, as NAME.sql or NAME.sh")
    return RepairCase


def _source(path: Path) -> Source:
    return Source(str(path), read_text(path))


def _optional_source(path: Path) -> Source | None:
    return _source(path) if path.exists() else None


def _dataset(folder: Path, spec_file: YamlFile, spec: Spec) -> Source | None:
    if spec.dataset is None:
        return None
    known = datasets_for(folder, spec.engine)
    if spec.dataset not in known:
        raise CaseError(
            spec_file.locate(
                ("dataset",),
                f"no folder above the case has {DATASETS}/{spec.dataset}.{spec.engine}.sql; "
                f"the datasets for {spec.engine} are {', '.join(sorted(known))}",
            )
        )
    return read_script(known[spec.dataset], spec.engine)


def _dump(folder: Path, spec_file: YamlFile, spec: Spec) -> Path | None:
    if spec.imported is None:
        return None
    if (found := dump_for(folder, spec.imported.dump)) is None:
        problem = f"no folder above the case has {BASES}/{spec.imported.dump}; copy it along with the case"
        raise CaseError(spec_file.locate(("database", "dump"), problem))
    return found


def _fixes(folder: Path, spec: Spec) -> tuple[Fix, ...]:
    scripts: dict[str, Path] = {}
    rewrites: dict[str, Path] = {}
    for path in folder.glob("[!.]*"):
        if path.name.endswith(_REWRITE):
            if not spec.rewrite:
                raise CaseError(f"{path}: a rewritten workload needs `rewrite: true` in case.yaml")
            rewrites[path.name.removesuffix(_REWRITE)] = path
        elif path.suffix not in (".sql", ".sh"):
            raise CaseError(f"{path}: a fix is named NAME.sql, NAME.sh or NAME{_REWRITE}")
        elif scripts.setdefault(path.stem, path) != path:
            raise CaseError(f"{path}: two fixes are named {path.stem}; rename one")
    return tuple(
        Fix(
            name=name,
            source=_source(scripts[name]) if name in scripts else Source(str(rewrites[name]), ""),
            is_sql=name in scripts and scripts[name].suffix == ".sql",
            workload=_source(rewrites[name]) if name in rewrites else None,
        )
        for name in sorted({*scripts, *rewrites})
    )


def _managed_fixes(folder: Path, spec: Spec) -> tuple[Fix, ...]:
    if script := next(folder.glob("[!.]*.sh"), None):
        raise CaseError(f"{script}: the access managed has no shell; write this fix as {script.stem}.sql")
    return _fixes(folder, spec)


def _refuse(file: YamlFile, problems: Problems) -> None:
    if messages := [file.locate(keys, message) for keys, message in problems]:
        raise CaseError("\n".join(messages))


def _spec_problems(spec: Spec) -> Problems:
    for index, account in enumerate(spec.accounts):
        if account in (ADMIN, APP, BYSTANDER, TRAFFIC, HARNESS):
            yield ("accounts", index), f"every server has the account {account} already; choose another name"
    yield from _unproven_problems(spec)
    yield from _filling_problems(spec)
    yield from _replica_problems(spec)
    sessions: dict[str, int] = {}
    for index, step in enumerate(spec.fault):
        beside = [name for name, at in sessions.items() if spec.fault[at].is_on_replica == step.is_on_replica]
        if step.restarts and beside:
            yield (
                ("fault", index),
                f"this step restarts the server: put it before {beside[0]} opens",
            )
        if step.session is None:
            continue
        first = spec.fault[sessions.setdefault(step.session, index)]
        if first is step:
            continue
        if any(other.session == step.session and other.then != "hold" for other in spec.fault[:index]):
            yield ("fault", index, "session"), f"{step.session} is still busy and can run nothing more"
        if {"account", "copies"} & step.model_fields_set and (step.account, step.copies) != (
            first.account,
            first.copies,
        ):
            yield ("fault", index), f"`as` and `copies` are set by the first step of {step.session}"
    for index, name in enumerate(spec.keep.sessions):
        if name not in sessions:
            hint = suggest(name, list(sessions))
            yield ("keep", "sessions", index), f"no fault step opens a session named {name}{hint}"


def _unproven_problems(spec: Spec) -> Problems:
    def has(key: str) -> bool:
        return bool(spec.imported if key == "database" else getattr(spec, key))

    needs = {"injector": "database", "database": "unproven"}
    for key, needed in needs.items():
        if has(key) and not has(needed):
            yield (key,), f"this key needs `{needed}`"
    clashes = {"unproven": ("expect",), "injector": ("fault",), "database": ("dataset", "replica", "traffic")}
    for key, others in clashes.items():
        for other in others:
            if has(key) and has(other):
                yield (other,), f"this key can't go with `{key}`"
    if spec.imported and spec.imported.owner in (ADMIN, BYSTANDER, HARNESS, "root", *spec.accounts):
        yield ("database", "owner"), f"the server has another account named {spec.imported.owner}"


def _filling_problems(spec: Spec) -> Problems:
    is_full = False
    for index, step in enumerate(spec.fault):
        if step.fill and step.is_on_replica:
            yield ("fault", index, "as"), "the replica has no disk of limited size to fill"
        elif step.fill and step.fill.disk not in spec.disks:
            yield ("fault", index, "fill", "file"), f"`disks` gives {step.fill.disk} no size to fill"
        # A server with a full disk can't be made to forget a step's statements.
        if is_full and not (step.session or step.fill):
            yield ("fault", index), "only sessions can follow `fill`: put this step before it"
        is_full = is_full or step.fill is not None


def _replica_problems(spec: Spec) -> Problems:
    if spec.replica:
        if REPLICATOR in spec.accounts:
            yield ("accounts",), f"the replica logs in as {REPLICATOR}; choose another name"
        return
    logins: dict[KeyPath, str] = {
        **{("fault", n, "as"): step.account for n, step in enumerate(spec.fault)},
        **{("symptom", n, "as"): s.account for n, s in enumerate(spec.symptom) if isinstance(s, Bound)},
        **{("keep", "checks", n, "as"): check.account for n, check in enumerate(spec.keep.checks)},
    }
    for keys, login in logins.items():
        if login.endswith(AT_REPLICA):
            yield keys, f"{login} needs `replica: true`"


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
