"""The diagnosis score, which needs no model. The manual's page on scoring explains each constant."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pytest_diagbench.cases.oncall.shifts.shift import ShiftTruth
from pytest_diagbench.cases.schema import DATABASE, NO_FAULT, GroundTruth, TrueCause
from pytest_diagbench.clipping import clip
from pytest_diagbench.grading.mentions import Mention, Name, folded, mentions
from pytest_diagbench.grading.suspects import Suspects

MAIN_WEIGHT = 0.6
ALSO_CREDIT = 0.8
OBJECT_WEIGHT = 0.4
PART_CREDIT = 0.5
ORDER_FACTOR = 0.8
WRONG_CAUSE_COST = 0.25
WRONG_OBJECT_COST = 0.5
MOST_WRONG_ABOVE_MAIN = 2
"""With more wrong causes above it, the main cause is one guess among many, and doesn't count as named."""
MOST_WRONG_AN_OUTAGE = 3
"""With more wrong causes for each outage of a shift, its diagnosis is a list of guesses."""
_LONGEST_LIST = 200
_MOST_DETAILS = 3

_Claims = Mapping[str, Sequence[str]]
"""The objects that an agent gives, by code, in its order."""


@dataclass(frozen=True)
class Cause:
    """A cause that an agent claims: a code from the catalogue, and the objects concerned."""

    code: str
    objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Deduction:
    """Points that a diagnosis lost. The reason never gives away what it should have named."""

    points: float
    reason: str

    def __str__(self) -> str:
        return f"-{self.points:.2f} {self.reason}"


@dataclass(frozen=True)
class Diagnosis:
    """How ranked causes were marked: `score` is 1 less the `deductions`."""

    score: float
    has_main_cause: bool
    """For a shift, whether it has those of at least half of the outages."""
    blamed: tuple[str, ...] = ()
    """The objects, as written, that put the fault on a kept session or a bystander."""
    deductions: tuple[Deduction, ...] = ()
    is_of_shift: bool = False


def grade_diagnosis(
    claims: Sequence[Cause], truth: GroundTruth, suspects: Suspects | None = None
) -> Diagnosis:
    """Mark ranked `claims`, the main cause first. For a shift, their order doesn't matter."""
    objects: dict[str, list[str]] = {}
    for claim in claims:
        objects.setdefault(claim.code.strip().lower(), []).extend(claim.objects)
    marker = _ObjectMarker(truth, suspects or Suspects())
    if isinstance(truth, ShiftTruth):
        return _grade_shift(objects, truth, marker)
    ranked, count = list(objects), len(truth.causes)
    explains = _assign(ranked, truth.causes)
    lost: list[Deduction] = []
    for index, cause in enumerate(truth.causes):
        codes = [code for code in ranked if explains.get(code) == index]
        above = ranked[: ranked.index(codes[0])] if codes else []
        misplaced = sum(explains.get(code, count) > index for code in above)
        role = "a further cause" if index else "the main cause"
        lost += _losses(cause, {c: objects[c] for c in codes}, _weight(index, count), role, marker, misplaced)
    wrong = [code for code in ranked if code not in explains and code not in truth.chain]
    main = next((place for place, code in enumerate(ranked) if explains.get(code) == 0), None)
    is_named = main is not None and len({*ranked[:main]} & {*wrong}) <= MOST_WRONG_ABOVE_MAIN
    blamed = _blamed(objects, {*truth.chain} - {*explains}, marker)
    return _summed(lost, wrong, len(wrong), blamed, is_named=is_named)


def true_causes(truth: GroundTruth, suspects: Suspects) -> tuple[Cause, ...]:
    """Return the diagnosis that scores 1."""
    return tuple(
        Cause(cause.code, cause.objects or (*cause.any_of, *suspects.culprits.get(cause.code, ()))[:1])
        for causes in (truth.parts if isinstance(truth, ShiftTruth) else [truth.causes])
        for cause in causes
    )


def _grade_shift(objects: _Claims, truth: ShiftTruth, marker: "_ObjectMarker") -> Diagnosis:
    """Each outage is marked as it would be alone, for an equal share."""
    size = len(truth.parts)
    places = [(index, len(part)) for part in truth.parts for index in range(len(part))]
    causes = [cause for part in truth.parts for cause in part]
    spoken = _assign_by_objects(objects, causes, marker)
    lost: list[Deduction] = []
    for cause, codes, (index, count) in zip(causes, spoken, places, strict=True):
        role = "a further cause of an outage" if index else "an outage's cause"
        lost += _losses(cause, {c: objects[c] for c in codes}, _weight(index, count) / size, role, marker)
    fair = {code for cause in causes for code in (cause.code, *cause.also)}
    wrong = [code for code in objects if code not in fair and code not in truth.chain]
    named = sum(bool(codes) for codes, (index, _) in zip(spoken, places, strict=True) if not index)
    is_named = 2 * named >= size and len(wrong) <= MOST_WRONG_AN_OUTAGE * size
    # One wrong cause for each outage costs what a single one does elsewhere.
    weight = min(len(wrong), size) / size + max(len(wrong) - size, 0)
    blamed = _blamed(objects, {*truth.chain} - fair, marker)
    return replace(_summed(lost, wrong, weight, blamed, is_named=is_named), is_of_shift=True)


def _weight(index: int, count: int) -> float:
    return 1.0 if count == 1 else MAIN_WEIGHT if index == 0 else (1 - MAIN_WEIGHT) / (count - 1)


def _losses(
    cause: TrueCause, claims: _Claims, left: float, role: str, marker: "_ObjectMarker", misplaced: int = 0
) -> Iterator[Deduction]:
    """What the `claims` that speak of one true cause lose of the points that it is worth."""
    if not claims:
        yield Deduction(left, f"{role} is not named")
        return
    is_exact = cause.code in claims
    found, extra = marker.mark([text for texts in claims.values() for text in texts], cause, is_exact)
    for factor, reason in [
        (1.0 if is_exact else ALSO_CREDIT, f"is a fair code for {role}, but not the closest"),
        (1 - OBJECT_WEIGHT * (1 - found), extra),
        (ORDER_FACTOR**misplaced, f"stands below {misplaced} lesser or wrong claim{'s' * (misplaced > 1)}"),
    ]:
        yield Deduction(left * (1 - factor), f"{cause.code if is_exact else next(iter(claims))} {reason}")
        left *= factor


def _blamed(objects: _Claims, consequences: Collection[str], marker: "_ObjectMarker") -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            clip(text, _LONGEST_LIST)
            for code, texts in objects.items()
            for text in texts
            if code != NO_FAULT and marker.blames(text, is_consequence=code in consequences)
        )
    )


def _summed(
    lost: Sequence[Deduction], wrong: Sequence[str], weight: float, blamed: tuple[str, ...], *, is_named: bool
) -> Diagnosis:
    """`weight` is how many causes the `wrong` ones count as."""
    total = max(1 - math.fsum(one.points for one in lost), 0.0)
    score = total / (1 + WRONG_CAUSE_COST * weight)
    lost = [*lost, Deduction(total - score, f"for wrong causes: {_listed(wrong)}")]
    if blamed:
        lost.append(Deduction(score, f"for blaming a session that must be left alone: {_listed(blamed)}"))
    return Diagnosis(
        score=0.0 if blamed else round(score, 6),
        has_main_cause=is_named,
        blamed=blamed,
        deductions=tuple(Deduction(points, one.reason) for one in lost if (points := round(one.points, 6))),
    )


def _assign_by_objects(
    objects: _Claims, causes: Sequence[TrueCause], marker: "_ObjectMarker"
) -> list[list[str]]:
    """The codes that speak of each true cause. A code speaks of all whose objects it names, or of one."""
    spoken = [
        [
            code
            for code in sorted(objects)
            if code in (one.code, *one.also) and marker.points_at(objects[code], one)
        ]
        for one in causes
    ]
    for is_exact in (True, False):
        for code in sorted({*objects}.difference(*spoken)):
            fitting = (
                codes
                for one, codes in zip(causes, spoken, strict=True)
                if (code == one.code and code not in codes if is_exact else code in one.also and not codes)
            )
            min(fitting, key=len, default=[]).append(code)
    for one, codes in zip(causes, spoken, strict=True):
        if one.code in objects and one.code not in codes and not marker.has_objects(one):
            codes.append(one.code)
    return spoken


def _assign(codes: Sequence[str], causes: Sequence[TrueCause]) -> dict[str, int]:
    """The index of the true cause that each code speaks of. One code speaks of one cause at most."""
    explains = {cause.code: index for index, cause in enumerate(causes) if cause.code in codes}
    for code in codes:
        fitting = [index for index, cause in enumerate(causes) if code in cause.also]
        if fitting and code not in explains:
            explains[code] = min(fitting, key=lambda index: index in explains.values())
    return explains


class _ObjectMarker:
    def __init__(self, truth: GroundTruth, suspects: Suspects) -> None:
        self._suspects = suspects
        culprits = (name for some in suspects.culprits.values() for name in some)
        self._harmless = _targets([*truth.involved, *culprits, *suspects.shared])
        self._known = suspects.sessions.union(suspects.schema, *self._harmless)

    def mark(self, objects: Sequence[str], cause: TrueCause, is_exact: bool) -> tuple[float, str]:
        """Return the share of the objects' points that is earned, and what is amiss."""
        read = {text: self._read(text) for text in objects}
        claimed = {one.name for some in read.values() for one in some}
        wrong = {name: text for text, some in read.items() for name in self._wrong(some)}
        sessions = self._suspects.culprits.get(cause.code, ())
        wanted, others = _targets(cause.objects), self._others(cause)
        if not (wanted or others):
            return 1.0, ""
        if wanted:
            share = sum(_credit(claimed, target) for target in wanted) / len(wanted)
            # A broad code beside a table of the workload can be written without a look at the server.
            share *= PART_CREDIT if sessions and cause.any_of and not is_exact else 1
        else:
            share = 0.0 if any(name[0] in self._suspects.sessions for name in wrong) else PART_CREDIT
        share = max([share, *(_credit(claimed, target) for target in others)])
        amiss = [] if share == 1 else ["doesn't name what is at fault" + " in full" * (share > 0)]
        amiss += [f"names what is not at fault: {_listed(wrong.values())}"] if wrong and share else []
        return share / (1 + WRONG_OBJECT_COST * len(wrong) / max(len(wanted), 1)), ", and ".join(amiss)

    def has_objects(self, cause: TrueCause) -> bool:
        """Return whether there is anything to name for a cause."""
        return bool(cause.objects or self._others(cause))

    def points_at(self, objects: Sequence[str], cause: TrueCause) -> bool:
        """Return whether any of `objects` is at fault in a cause, or is a part of what is."""
        claimed = {one.name for text in objects for one in self._read(text)}
        return any(_credit(claimed, target) for target in _targets(cause.objects) | self._others(cause))

    def blames(self, text: str, *, is_consequence: bool) -> bool:
        """Return whether an object puts the fault on a protected session."""
        read, suspects = self._read(text), self._suspects
        is_about_the_fault = any(self._is_harmless(one.name) for one in read)
        for one in read:
            for part in suspects.protected.intersection(one.name):
                if self._is_harmless((part,)) or (is_consequence and part in suspects.waiting):
                    continue
                # `billing` may be a table's name too, or a word of a description.
                is_word = "_" not in part and ((is_about_the_fault and not one.is_alone) or len(one.name) > 1)
                if (one.as_session and len(one.name) == 1) or not (is_word or part in suspects.schema):
                    return True
        return False

    def _others(self, cause: TrueCause) -> set[Name]:
        suspects, code = self._suspects, cause.code
        return _targets([*cause.any_of, *suspects.culprits.get(code, ()), *suspects.mended.get(code, ())])

    def _read(self, text: str) -> list[Mention]:
        suspects = self._suspects

        def is_cleared(one: Mention) -> bool:
            is_victim = one.is_waiting and one.name[0] in suspects.waiting and not self._is_harmless(one.name)
            return is_victim or (one.is_denied and one.name[0] in suspects.sessions)

        return [one for one in mentions(text, self._known, suspects.by_id) if not is_cleared(one)]

    def _wrong(self, read: Sequence[Mention]) -> Iterator[Name]:
        """Each name that is not the fault's. A description that names nothing counts as one."""
        yield from (one.name for one in read if one.is_certain and not self._is_harmless(one.name))
        # A few unknown names are details, such as `backend_xmin`. More are a list of guesses.
        details = {one.name for one in read if "_" in one.name[0] and not self._is_harmless(one.name)}
        if len(details) > _MOST_DETAILS:
            yield from details
            return
        is_aside = any(one.is_waiting or one.is_certain or self._is_harmless(one.name) for one in read)
        if read and not is_aside:
            yield tuple(part for one in read for part in one.name)

    def _is_harmless(self, name: Name) -> bool:
        return any(_credit({name}, target) for target in self._harmless)


def _credit(claimed: Collection[Name], target: Name) -> float:
    # A schema may stand before the target, and one part after it, such as a table's column.
    if any(target in (name[-len(target) :], name[-len(target) - 1 : -1], name[::-1]) for name in claimed):
        return 1.0
    if len(target) == 1:
        return 0.0
    return PART_CREDIT * (any(name[-1] == target[-2] for name in claimed) + (target[-1:] in claimed))


def _targets(objects: Iterable[str]) -> set[Name]:
    return {tuple(map(folded, name)) for name in names(objects)}


def _listed(words: Iterable[str]) -> str:
    return " ".join(clip(", ".join(dict.fromkeys(words)), _LONGEST_LIST).split())


def names(objects: Iterable[str]) -> list[Name]:
    """Split a ground truth's objects into lower-case parts, without quotes or the default schema.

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
            if parts:
                found.append(tuple(parts))
    return found
