"""From the `case.yaml` of a shift, and the outages that it names, to a `Shift`."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.discovery import ON_CALL, cases_under, packaged
from pytest_diagbench.cases.files import YamlFile, suggest
from pytest_diagbench.cases.oncall.loading import (
    examples_of,
    load_outage,
    read_application,
    spec_of,
    with_additions,
)
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import ShiftSpec
from pytest_diagbench.cases.oncall.shifts.compatibility import Traits
from pytest_diagbench.cases.oncall.shifts.composing import (
    ShiftComposer,
    composed_fixes,
    composed_managed_fixes,
    composed_wrong_fixes,
)
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.oncall.team_files import described, laid_over
from pytest_diagbench.cases.ops import read_ops
from pytest_diagbench.cases.parts import Problems, refuse
from pytest_diagbench.cases.schema import OUTAGE_FORMAT
from pytest_diagbench.errors import CaseError

OUTAGES = "outages"
_OF_AN_OUTAGE = (
    "ground_truth.yaml",
    "fixes",
    "wrong_fixes",
    "managed_fixes",
    "ops",
    "setup.sql",
    "variants.yaml",
)


def is_shift(file: YamlFile) -> bool:
    """Tell whether a `case.yaml` in format 2 is a shift's."""
    return file.peek("parts") is not None


def outages_for(folder: Path, pool: Path | None) -> dict[str, Path]:
    """Return, by name, the cases that a shift in `folder` can have as parts.

    They are those below `pool`, or else the shipped ones and those in each `outages` above. The nearest wins.
    """
    if pool is None:
        places = [packaged(ON_CALL), *reversed(folder.resolve().parents)]
        return {case.name: case for place in places for case in cases_under(place / OUTAGES)}
    found: dict[str, Path] = {}
    for case in cases_under(pool.resolve()):
        if found.setdefault(case.name, case) != case:
            raise CaseError(f"{found[case.name]} and {case} have the same name; rename one")
    return found


def load_part(folder: Path, application: str) -> Outage | None:
    """Load a case if it is a single outage of the application with this name."""
    file = YamlFile(folder / "case.yaml")
    is_one = (file.peek("format"), file.peek("application")) == (str(OUTAGE_FORMAT), application)
    is_tuning = file.peek("task") is not None
    return load_outage(folder, file) if is_one and not (is_tuning or is_shift(file)) else None


def load_shift(folder: Path, file: YamlFile) -> Shift:
    """Read and validate the shift whose `case.yaml` is `file`."""
    keys = file.parse(ShiftSpec)
    if stray := next(filter(Path.exists, (folder / name for name in _OF_AN_OUTAGE)), None):
        raise CaseError(f"{stray}: a shift has only its case.yaml, and takes the rest from its parts")
    parts = tuple(_parts(folder, file, keys))
    home = parts[0].application_folder
    own_file, own = read_application(home)
    changes_at = {
        name: own_file.locate(("harmless_changes", name), "").removesuffix(": ")
        for name in own.harmless_changes
    }
    composer = ShiftComposer(keys, own, [Traits(part) for part in parts], changes_at)
    refuse(file, _problems(composer, parts))
    outage, origin = composer.spec(), f"{file.path}: parts"
    application = with_additions(own, outage)
    # Each part has the application's origins too, which must not hide those of what another has replaced.
    origins = sorted(
        (one for p in parts for one in p.origins.items()),
        key=lambda o: not o[1].startswith(str(own_file.path)),
    )
    return Shift(
        folder=folder,
        spec=spec_of(outage, application),
        truth=composer.truth(),
        dataset=parts[0].dataset,
        setup=Source(origin, ""),
        workload=examples_of(application, str(own_file.path)),
        init=None,
        perturb=None,
        fixes=composed_fixes(parts, origin),
        wrong_fixes=composed_wrong_fixes(parts, origin),
        managed_fixes=composed_managed_fixes(parts, origin),
        catalogue={code: text for part in parts for code, text in part.catalogue.items()},
        ops=laid_over(*composer.layers(read_ops(home, nested=True)), described(application)),
        outage=outage,
        application=application,
        origins=composer.origins(dict(origins)),
        parts=parts,
        late=tuple(one.outage.name for _, one in composer.arrivals),
        places=composer.places,
    )


def _parts(folder: Path, file: YamlFile, keys: ShiftSpec) -> Iterator[Outage]:
    known = outages_for(folder, folder / keys.pool if keys.pool else None)
    for index, name in enumerate(part.outage for part in keys.parts):
        if name not in known:
            where = (
                f"{keys.pool} has no outage " if keys.pool else f"no folder above the shift has {OUTAGES}/"
            )
            raise CaseError(file.locate(("parts", index), f"{where}{name}{suggest(name, list(known))}"))
        if not (part := load_part(known[name], keys.application)):
            problem = f"{known[name]} is not a single outage of the application {keys.application}"
            raise CaseError(file.locate(("parts", index), problem))
        yield part


def _problems(composer: ShiftComposer, parts: Sequence[Outage]) -> Problems:
    keys, application = composer.keys, composer.application
    for (_, first), (index, second) in itertools.combinations(enumerate(composer.traits), 2):
        one, other = first.outage, second.outage
        if one.name == other.name:
            yield ("parts", index), f"{one.name} is listed twice"
        elif one.application_folder != other.application_folder:
            homes = (
                f"{other.name} runs on {other.application_folder}, and {one.name} on {one.application_folder}"
            )
            yield ("parts", index), homes
        elif clash := first.clash_with(second):
            yield ("parts", index), f"{other.name} can't share a shift with {one.name}: {clash}"
    if not composer.early:
        yield ("parts",), "at least one part must be there from the start, with no `step`"
    for index, (key, traits) in enumerate(zip(keys.parts, composer.traits, strict=True)):
        if key.step and (reason := traits.why_not_late(application, parts)):
            yield ("parts", index, "step"), f"{key.outage} can't arrive late: {reason}"
        if key.step and key.step >= composer.limits.steps:
            yield ("parts", index, "step"), f"the agent has only {composer.limits.steps} steps"
    for index, name in enumerate(keys.harmless_changes):
        if name not in application.harmless_changes:
            hint = suggest(name, list(application.harmless_changes))
            yield ("harmless_changes", index), f"the application has no harmless change named {name}{hint}"
        elif name in keys.harmless_changes[:index]:
            yield ("harmless_changes", index), f"{name} is listed twice"
