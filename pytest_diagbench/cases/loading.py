"""From a folder to a `Case`."""

from pathlib import Path

from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, RepairCase, Source, UnprovenCase
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import BASES, DATASETS, datasets_for, dump_for
from pytest_diagbench.cases.dumps.dump import find_script, read_script
from pytest_diagbench.cases.files import KeyPath, YamlFile
from pytest_diagbench.cases.oncall.loading import load_outage
from pytest_diagbench.cases.oncall.shifts.loading import is_shift, load_shift
from pytest_diagbench.cases.ops import read_ops
from pytest_diagbench.cases.parts import (
    Problems,
    account_problems,
    read_fixes,
    read_managed_fixes,
    read_source,
    read_truth,
    refuse,
    session_problems,
)
from pytest_diagbench.cases.schema import (
    ADMIN,
    AT_REPLICA,
    BYSTANDER,
    HARNESS,
    OUTAGE_FORMAT,
    REPLICATOR,
    Bound,
    Spec,
)
from pytest_diagbench.errors import CaseError


def load_case(folder: Path, *, unfinished: bool = False) -> Case:
    """Read and validate a case without starting a server.

    An `unfinished` one may lack its ground truth and its fixes. It can be measured, and not graded.
    """
    spec_file = YamlFile(folder / "case.yaml")
    if spec_file.peek("format") == str(OUTAGE_FORMAT):
        if is_shift(spec_file):
            return load_shift(folder, spec_file)
        return load_outage(folder, spec_file, unfinished=unfinished)
    spec = spec_file.parse(Spec)
    refuse(spec_file, _spec_problems(spec))
    catalogue = catalogue_for(folder)
    truth = read_truth(folder, catalogue, unfinished=unfinished, unproven=spec.unproven)
    fixes = read_fixes(folder / "fixes", rewrite=spec.rewrite)
    return _kind_of(spec, fixes, folder / "fixes", unfinished)(
        folder=folder,
        spec=spec,
        truth=truth,
        dataset=_dataset(folder, spec_file, spec),
        setup=read_script(find_script(folder, "setup"), spec.engine),
        workload=read_source(folder / "workload.sql"),
        init=_optional_source(folder / "init.sql"),
        perturb=_optional_source(folder / "perturb.sql"),
        fixes=fixes,
        wrong_fixes=read_fixes(folder / "wrong_fixes", rewrite=spec.rewrite),
        managed_fixes=read_managed_fixes(folder / "managed_fixes", rewrite=spec.rewrite),
        catalogue=catalogue,
        fault_files=(read_source(folder / spec.injector),) if spec.injector else (),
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


def _optional_source(path: Path) -> Source | None:
    return read_source(path) if path.exists() else None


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


def _spec_problems(spec: Spec) -> Problems:
    if spec.task == "tune":
        yield ("task",), "tuning needs a running application, and so `format: 2`"
    yield from account_problems("accounts", spec.accounts)
    yield from _unproven_problems(spec)
    yield from _filling_problems(spec)
    yield from _replica_problems(spec)
    yield from session_problems([(("fault", n), step) for n, step in enumerate(spec.fault)], spec.keep)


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
