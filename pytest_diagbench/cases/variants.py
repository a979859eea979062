"""Seeded variants of a case, made by putting other words in the place of those that it was written with.

So a case's own files stay plain SQL and YAML, and seed 0 is exactly what they say.
"""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError, model_validator

from pytest_diagbench.cases.case import Case, Fix, Source
from pytest_diagbench.cases.dumps.dump import mentions
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Format, OneOrMany, Record, Step, Text
from pytest_diagbench.errors import CaseError, UsageError

VARIANTS_FILE = "variants.yaml"
MOST_SEEDS = 10_000

Part = Literal["ticket", "setup", "workload", "fault", "traffic", "symptom", "keep", "truth", "fixes"]
Change = Callable[[Part, str], str]
Parsed = TypeVar("Parsed", bound=BaseModel)

_PARTS: tuple[Part, ...] = get_args(Part)
_PART_OF_KEY: Mapping[str, Part] = {part: part for part in _PARTS}
# Their values are the format's own words, or the catalogue's.
_FIXED_KEYS = frozenset(
    {"format", "engine", "task", "category", "difficulty", "family", "dataset", "expect", "allow"}
    | {"then", "kind", "measure", "code", "error", "also", "chain", "file", "database", "injector"}
    | {"versions", "access"}
)


class Choice(Record):
    """Words that change together: each takes its first alternative, or each its second, and so on."""

    words: dict[Text, Annotated[OneOrMany[Text], Field(min_length=1)]] = Field(min_length=1)
    only_in: OneOrMany[Part] = ()
    not_in: OneOrMany[Part] = ()

    @model_validator(mode="after")
    def _is_even(self) -> Self:
        if len(set(map(len, self.words.values()))) > 1:
            raise ValueError("words that change together need equally many alternatives")
        return self

    @property
    def size(self) -> int:
        """The number of alternatives, counting the words as written."""
        return 1 + len(next(iter(self.words.values())))

    def change(self, index: int) -> Change:
        """Return the change to the alternatives `index`, where 0 is as written."""
        new = {word: (word, *others)[index] for word, others in self.words.items()}
        new = {_capital(word): _capital(other) for word, other in new.items()} | new
        return partial(self._reword, _pattern(list(new)), new)

    def _reword(self, pattern: re.Pattern[str], new: Mapping[str, str], part: Part, text: str) -> str:
        return pattern.sub(lambda found: new[found[0]], text) if self.reaches(part) else text

    def reaches(self, part: Part) -> bool:
        """Return whether the choice applies to this part of a case."""
        return part in (self.only_in or _PARTS) and part not in self.not_in


class Variants(Record):
    """The contents of `variants.yaml`."""

    format: Format
    vary: tuple[Choice, ...] = ()
    distractions: tuple[Step, ...] = ()


def parse_seeds(text: str) -> list[int]:
    """Parse a list of seeds and ranges, such as "0,7-9"."""
    seeds: dict[int, None] = {}
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part, re.ASCII)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= MOST_SEEDS - len(seeds):
            raise UsageError(
                f"seeds are written as 3, 0-4 or 0,7-9, {MOST_SEEDS:,} at most, and not as {text}"
            )
        seeds |= dict.fromkeys(span)
    return sorted(seeds)


def variants_of(case: Case) -> Variants | None:
    """Read the case's `variants.yaml`, if it has one."""
    if not (case.folder / VARIANTS_FILE).exists():
        return None
    file = YamlFile(case.folder / VARIANTS_FILE)
    variants = file.parse(Variants)
    if problems := list(_unused_words(file, variants, case)):
        raise CaseError("\n".join(problems))
    return variants


def variant(case: Case, seed: int) -> Case:
    """Return the variant at `seed` of a case as written. With no `variants.yaml`, that is the case."""
    if not seed or not (variants := variants_of(case)):
        return case
    case = _distracted(case, variants.distractions, seed)
    try:
        for number, choice in enumerate(variants.vary):
            index = _turn(f"{case.name} {number}", choice.size, seed)
            case = _changed(case, choice.change(index), (choice.model_dump(), index))
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{case.folder / VARIANTS_FILE}: at seed {seed}, {'.'.join(map(str, first['loc']))}"
        raise CaseError(f"{where} becomes {first['input']!r}: {first['msg']}") from None
    return case


def _turn(name: str, size: int, seed: int) -> int:
    """Seeds take the alternatives in rounds. The first is in order, so that a few seeds try them all."""
    round_, place = divmod(seed, size)
    return sorted(range(size), key=lambda index: _luck(name, round_, index))[place] if round_ else place


def _luck(*key: object) -> float:
    # Of Python's generator, only `random` after a seed of text is promised to stay the same.
    return random.Random(repr(key)).random()


def _distracted(case: Case, steps: Sequence[Step], seed: int) -> Case:
    """Seed 1 has them all, so that it proves them harmless. They come before the fault, which may block."""
    chosen = [step for n, step in enumerate(steps) if seed == 1 or _luck(case.name, "step", n, seed) < 0.5]
    return replace(case, spec=case.spec.model_copy(update={"fault": (*chosen, *case.spec.fault)}))


def _changed(case: Case, change: Change, key: object = None) -> Case:
    def source(part: Part, one: Source) -> Source:
        return one.reworded(partial(change, part), key)

    def fix(one: Fix) -> Fix:
        workload = one.workload and source("fixes", one.workload)
        return replace(one, source=source("fixes", one.source), workload=workload)

    def record(one: Parsed, other_keys: Part) -> Parsed:
        data = one.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return one.model_validate(
            {key: _walk(key, value, _PART_OF_KEY.get(key, other_keys), change) for key, value in data.items()}
        )

    return replace(
        case,
        spec=record(case.spec, "setup"),
        truth=record(case.truth, "truth"),
        dataset=case.dataset and source("setup", case.dataset),
        setup=source("setup", case.setup),
        fault_files=tuple(source("fault", file) for file in case.fault_files),
        workload=source("workload", case.workload),
        init=case.init and source("workload", case.init),
        perturb=case.perturb and source("workload", case.perturb),
        holdout=case.holdout and source("workload", case.holdout),
        ops={name: change("ticket", text) for name, text in case.ops.items()},
        fixes=tuple(map(fix, case.fixes)),
        wrong_fixes=tuple(map(fix, case.wrong_fixes)),
        managed_fixes=tuple(map(fix, case.managed_fixes)),
    )


def _walk(key: str, value: Any, part: Part, change: Change) -> Any:
    if key in _FIXED_KEYS:
        return value
    if isinstance(value, dict):
        return {inner: _walk(inner, item, part, change) for inner, item in value.items()}
    if isinstance(value, list):
        return [_walk(key, item, part, change) for item in value]
    return change(part, value) if isinstance(value, str) else value


def _unused_words(file: YamlFile, variants: Variants, case: Case) -> Iterator[str]:
    """A misspelt word would change nothing, and nobody would notice."""
    texts: list[tuple[Part, str]] = []

    def note(part: Part, text: str) -> str:
        texts.append((part, text))
        return text

    _changed(_distracted(case, variants.distractions, 1), note)
    for number, choice in enumerate(variants.vary):
        for word, others in choice.words.items():
            pattern = _pattern([word, _capital(word)])
            is_used = any(choice.reaches(part) and pattern.search(text) for part, text in texts)
            if not (
                is_used or (choice.reaches("setup") and any(mentions(one, pattern) for one in case.layers))
            ):
                yield file.locate(("vary", number, "words", word), "this is nowhere in the case")
            texts += [(part, other) for part in _PARTS for other in others if choice.reaches(part)]


def _pattern(words: Sequence[str]) -> re.Pattern[str]:
    """Whole words, the longest first. An underscore ends one, so that `orders_pkey` follows `orders`."""
    either = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # A clue's pattern may have `\b` or `\s` right before a word.
    return re.compile(rf"(?:(?<![^\W_])|(?<=\\[bsn]))(?:{either})(?![^\W_])")


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
