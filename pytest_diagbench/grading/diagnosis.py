"""The diagnosis score, which needs no model. The manual's page on scoring explains each constant."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.schema import DATABASE, GroundTruth, TrueCause

MAIN_WEIGHT = 0.6
ALSO_CREDIT = 0.8
OBJECT_WEIGHT = 0.4
PART_CREDIT = 0.5
ORDER_FACTOR = 0.8
WRONG_CAUSE_COST = 0.25
WRONG_OBJECT_COST = 0.5

Name = tuple[str, ...]


@dataclass(frozen=True)
class Cause:
    """A cause that an agent claims: a code from the catalogue, and the objects concerned."""

    code: str
    objects: tuple[str, ...] = ()


def diagnosis_score(claims: Sequence[Cause], truth: GroundTruth) -> float:
    """Score ranked `claims`, the main cause first, from 0 to 1."""
    objects: dict[str, set[Name]] = {}
    for claim in claims:
        objects.setdefault(claim.code.strip().lower(), set()).update(names(claim.objects))
    ranked = list(objects)
    explains = _assign(ranked, truth.causes)
    harmless = {name for cause in truth.causes for name in names([*cause.objects, *cause.related])}
    count = len(truth.causes)
    total = 0.0
    for index, cause in enumerate(truth.causes):
        codes = [code for code in ranked if explains.get(code) == index]
        if not codes:
            continue
        weight = 1.0 if count == 1 else MAIN_WEIGHT if index == 0 else (1 - MAIN_WEIGHT) / (count - 1)
        found = _object_score({name for code in codes for name in objects[code]}, cause, harmless)
        above = ranked[: ranked.index(codes[0])]
        misplaced = sum(explains.get(code, count) > index for code in above)
        credit = 1.0 if cause.code in codes else ALSO_CREDIT
        total += weight * credit * (1 - OBJECT_WEIGHT * (1 - found)) * ORDER_FACTOR**misplaced
    wrong = sum(code not in explains and code not in truth.chain for code in ranked)
    return round(total / (1 + WRONG_CAUSE_COST * wrong), 6)


def _assign(codes: Sequence[str], causes: Sequence[TrueCause]) -> dict[str, int]:
    """The index of the true cause that each code speaks of. One code speaks of one cause at most."""
    explains = {cause.code: index for index, cause in enumerate(causes) if cause.code in codes}
    for code in codes:
        fitting = [index for index, cause in enumerate(causes) if code in cause.also]
        if fitting and code not in explains:
            explains[code] = min(fitting, key=lambda index: index in explains.values())
    return explains


def _object_score(claimed: set[Name], cause: TrueCause, harmless: set[Name]) -> float:
    wanted = set(names(cause.objects))
    if not wanted:
        return 1.0
    found = sum(max((_match(name, target) for name in claimed), default=0.0) for target in wanted)
    wrong = sum(not any(_match(name, target) for target in harmless) for name in claimed)
    return found / (len(wanted) + WRONG_OBJECT_COST * wrong)


def _match(claimed: Name, target: Name) -> float:
    # A schema may stand before the target, and one part after it, such as a table's column.
    if target in (claimed[-len(target) :], claimed[-len(target) - 1 : -1]):
        return 1.0
    is_part = len(target) > 1 and (claimed[-1] == target[-2] or claimed == target[-1:])
    return PART_CREDIT if is_part else 0.0


def names(objects: Iterable[str]) -> list[Name]:
    """Split objects into lower-case parts, without quotes or the default schema.

    `t(a, b)` is `t.a` and `t.b`.
    """
    found = []
    for text in objects:
        plain = re.sub(r"[\"'`\[\]]", "", text.lower()).strip()
        head, _, inside = re.sub(r"(?<=\w)@[\w%.:-]+$", "", plain).lstrip("@").partition("(")
        for member in inside.rstrip(") ").split(","):
            parts = [part.strip() for part in [*head.split("."), *member.split()[:1]] if part.strip()]
            while len(parts) > 1 and parts[0] in (DATABASE, "public"):
                del parts[0]
            # A process id names a session, which no ground truth can, so it neither earns nor costs.
            if parts and not re.fullmatch(r"((pid|process|session|connection|thread|id)[\s:=#]*)*\d+", plain):
                found.append(tuple(parts))
    return found
