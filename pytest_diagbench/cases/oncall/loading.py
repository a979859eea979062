"""From a folder in format 2, and the application that it names, to an `Outage`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from pytest_diagbench.cases.builds import usual_build
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.catalogue import catalogue_for
from pytest_diagbench.cases.discovery import APPLICATION_FILE, APPLICATIONS, applications_for, datasets_for
from pytest_diagbench.cases.dumps.dump import find_script, read_script
from pytest_diagbench.cases.files import MOST_YAML_MB, KeyPath, YamlFile, read_text, suggest
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.requests import closed, example
from pytest_diagbench.cases.oncall.schema import (
    ACKNOWLEDGED,
    SENT,
    Additions,
    Application,
    OutageSpec,
    OutageStep,
)
from pytest_diagbench.cases.oncall.team_files import described, laid_over
from pytest_diagbench.cases.oncall.tuning import NO_TRUTH, TuningCase, TuningSpec, record_first
from pytest_diagbench.cases.ops import read_ops
from pytest_diagbench.cases.parts import (
    Problems,
    account_problems,
    read_fixes,
    read_managed_fixes,
    read_truth,
    refuse,
    session_problems,
)
from pytest_diagbench.cases.schema import AT_REPLICA, Action, Spec
from pytest_diagbench.errors import CaseError

_OF_FORMAT_1 = ("workload.sql", "holdout.sql", "init.sql", "variants.yaml")
_ADDED = ("settings", "on_connect", "jobs", "remember_healthy", "remember_at_alert")
_SHARED_WITH_FORMAT_1 = ("ticket", "category", "family", "difficulty", "smoke", "access", "keep", "allow")


def load_outage(folder: Path, file: YamlFile, *, unfinished: bool = False) -> Outage:
    """Read and validate the on-call case whose `case.yaml` is `file`."""
    is_tuning = file.peek("task") is not None
    outage = file.parse(TuningSpec).with_peak() if is_tuning else file.parse(OutageSpec)
    if stray := next(filter(Path.exists, (folder / name for name in _OF_FORMAT_1)), None):
        raise CaseError(f"{stray}: an on-call case has no such file; its application makes the traffic")
    home = _find_application(folder, file, outage.application)
    own_file, own = read_application(home)
    application = with_additions(own, outage)
    refuse(file, _outage_problems(outage, own, application))
    fixes = read_fixes(folder / "fixes", rewrite=False)
    if not (fixes or unfinished):
        raise CaseError(f"{folder / 'fixes'}: a case needs at least one fix, as NAME.sql or NAME.sh")
    catalogue, setup = catalogue_for(folder), find_script(folder, "setup")
    kind: type[Outage] = TuningCase if is_tuning else Outage
    return kind(
        folder=folder,
        spec=spec_of(outage, application),
        truth=NO_TRUTH if is_tuning else read_truth(folder, catalogue, unfinished=unfinished),
        dataset=read_script(_data_of(home, own_file, own), own.engine),
        setup=read_script(setup, own.engine) if setup.exists() else Source(str(setup), ""),
        workload=examples_of(application, str(own_file.path)),
        init=None,
        perturb=None,
        fixes=record_first(fixes) if is_tuning else fixes,
        wrong_fixes=read_fixes(folder / "wrong_fixes", rewrite=False),
        managed_fixes=read_managed_fixes(folder / "managed_fixes", rewrite=False),
        catalogue=catalogue,
        ops=laid_over(read_ops(home, nested=True), read_ops(folder, nested=True), described(application)),
        outage=outage,
        application=application,
        origins={**_origins(own_file, own), **_origins(file, outage)},
    )


def read_application(home: Path) -> tuple[YamlFile, Application]:
    """Read and validate the `application.yaml` in `home`."""
    path = home / APPLICATION_FILE
    return _parsed(path, read_text(path, MOST_YAML_MB))


@lru_cache(maxsize=16)
def _parsed(path: Path, text: str) -> tuple[YamlFile, Application]:
    """Cached by its text, since each of its outages and each part of a shift asks for it."""
    file = YamlFile(path)
    application = file.parse(Application)
    refuse(file, _application_problems(application))
    return file, application


def with_additions(application: Application, outage: OutageSpec) -> Application:
    """Return an application with what a case adds to it. What has an existing name replaces that."""
    services = {
        name: application.services.get(name, {}) | outage.services.get(name, {})
        for name in application.services | outage.services
    }
    has_limit = "stall_limit" in outage.model_fields_set
    return application.model_copy(
        update={
            **{key: getattr(application, key) | getattr(outage, key) for key in _ADDED},
            "services": services,
            "invariants": application.invariants | outage.goals,
            "versions": outage.versions or application.versions,
            "stall_limit": (outage if has_limit else application).stall_limit,
        }
    )


def spec_of(outage: OutageSpec, application: Application) -> Spec:
    """Return what an on-call case has in common with those of format 1."""
    return Spec.model_construct(
        **{key: getattr(outage, key) for key in _SHARED_WITH_FORMAT_1},
        format=outage.format,
        task=outage.task if isinstance(outage, TuningSpec) else "repair",
        engine=application.engine,
        versions=application.versions,
        settings=application.settings,
        accounts=tuple(dict.fromkeys([*application.accounts, *outage.accounts])),
        stall_limit=application.stall_limit,
        fault=outage.all_steps,
    )


def examples_of(application: Application, origin: str) -> Source:
    """Return one request to each endpoint, and the jobs' SQL."""
    rest = [*application.on_connect.values(), *(job.sql for job in application.jobs.values() if job.sql)]
    return Source(origin, "".join([*map(example, application.endpoints.values()), *map(closed, rest)]))


def _find_application(folder: Path, file: YamlFile, name: str) -> Path:
    known = applications_for(folder)
    if name not in known:
        problem = f"no folder above the case has {APPLICATIONS}/{name}/{APPLICATION_FILE}"
        raise CaseError(file.locate(("application",), f"{problem}; there are {', '.join(sorted(known))}"))
    return known[name]


def _data_of(home: Path, file: YamlFile, application: Application) -> Path:
    setup = find_script(home, "setup")
    if application.dataset is None:
        return setup
    known = datasets_for(home, application.engine)
    if setup.exists() or application.dataset not in known:
        problem = f"give either {setup.name} or one of the datasets {', '.join(sorted(known))}"
        raise CaseError(file.locate(("dataset",), problem))
    return known[application.dataset]


def _origins(file: YamlFile, keys: Application | OutageSpec) -> dict[tuple[str, str], str]:
    rules = "invariants" if isinstance(keys, Application) else "goals"
    places: dict[tuple[str, str], KeyPath] = {
        **{("endpoint", n): ("services", s, n) for s, some in keys.services.items() for n in some},
        **{("job", name): ("jobs", name) for name in keys.jobs},
        **{("invariant", name): (rules, name) for name in getattr(keys, rules)},
        **{("remembered", name): path for name, path in _remembered(keys)},
    }
    if isinstance(keys, OutageSpec):
        places |= {("beyond_repair", name): ("beyond_repair",) for name in keys.beyond_repair}
    if isinstance(keys, TuningSpec):
        places |= {(key, name): (key, name) for key in ("operations", "exact") for name in getattr(keys, key)}
    return {key: file.locate(path, "").removesuffix(": ") for key, path in places.items()}


def _steps(outage: OutageSpec) -> Iterator[tuple[KeyPath, OutageStep]]:
    yield from ((("fault", index), step) for index, step in enumerate(outage.fault))
    for number, event in enumerate(outage.events):
        yield from ((("events", number, "do", index), step) for index, step in enumerate(event.do))


def _remembered(keys: Additions) -> Iterator[tuple[str, KeyPath]]:
    for key in ("remember_healthy", "remember_at_alert"):
        yield from ((name, (key, name)) for name in getattr(keys, key))
    for path, step in _steps(keys) if isinstance(keys, OutageSpec) else ():
        yield from ((name, (*path, "remember", name)) for name in step.remember or ())


def _application_problems(application: Application) -> Problems:
    yield from _shared_problems(application, application)
    yield from account_problems("restricted_accounts", application.restricted_accounts)
    for index, account in enumerate(application.restricted_accounts):
        if account in application.accounts:
            yield ("restricted_accounts", index), f"{account} is in `accounts` too"
    if not application.endpoints:
        yield ("services",), "an application needs at least one endpoint"


def _shared_problems(keys: Additions, whole: Application) -> Problems:
    yield from account_problems("accounts", keys.accounts)
    if keys.versions and usual_build(whole.engine, keys.versions) is None:
        yield ("versions",), f"this leaves no server of {whole.engine}"
    for service, endpoints in keys.services.items():
        for name in endpoints:
            if other := next(
                (s for s, some in whole.services.items() if s != service and name in some), None
            ):
                yield ("services", service, name), f"the service {other} has an endpoint of this name too"
            if name in whole.jobs:
                yield ("services", service, name), "a job has this name too"
    for service in keys.on_connect:
        if service not in whole.services:
            yield ("on_connect", service), _unknown("service", service, list(whole.services))
    for name, job in keys.jobs.items():
        yield from _login_problems(("jobs", name), job)
    seen: set[str] = set()
    for name, path in _remembered(keys):
        if name in (ACKNOWLEDGED, SENT, *seen):
            yield path, f"the invariants have another table named {name}"
        seen.add(name)


def _outage_problems(outage: OutageSpec, own: Application, whole: Application) -> Problems:
    yield from _shared_problems(outage, whole)
    steps = list(_steps(outage))
    yield from session_problems(steps, outage.keep)
    for path, step in steps:
        yield from _login_problems(path, step)
        if step.job and step.job not in whole.jobs:
            yield (*path, "job"), _unknown("job", step.job, list(whole.jobs))
        for name in (step.remember or {}).keys() & dict(_remembered(own)):
            yield (*path, "remember", name), "the application remembers a result of this name too"
    for number, event in enumerate(outage.events):
        if event.step >= outage.limits.steps:
            yield ("events", number, "step"), f"the agent has only {outage.limits.steps} steps"
    known = [*whole.endpoints, *whole.jobs, *whole.invariants]
    for index, name in enumerate(outage.beyond_repair):
        if name not in known:
            yield ("beyond_repair", index), _unknown("endpoint, job or invariant", name, known)


def _login_problems(path: KeyPath, action: Action) -> Problems:
    if action.is_on_replica:
        yield (*path, "as"), f"an application has no replica; leave out {AT_REPLICA}"


def _unknown(what: str, name: str, known: Sequence[str]) -> str:
    return f"there is no {what} named {name}{suggest(name, known)}"
