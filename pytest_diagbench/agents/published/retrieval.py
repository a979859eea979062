"""Keyword search over any documents: BM25, with stop words and a floor below which nothing is a match."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Document = TypeVar("Document")

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after again all also always am an and any are as at be because been before being both but
        by can cannot could did do does doing don each either even ever every for from get got had has have he
        her here him his how i if in into is isn it its just may me might more most much must my never no none
        nor not nothing now of on once one only or other our out over please same she should since so some
        still such than that the their them then there these they this those though through to too under until
        up us very was we were what when where whether which while who whose why will with without would yet
        you your""",
    )
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
# As a share of the weight of a word that only one document has.
_FLOOR = 0.75
# As a share of the best match's score.
_NEAR_THE_BEST = 0.4
_K1, _B = 1.5, 0.75


def terms(text: str) -> list[str]:
    """Return the stems of the words that matter. A name such as `work_mem` counts whole and in parts."""
    names = re.findall(r"\w+", text.lower())
    words = [*names, *(part for name in names if "_" in name for part in name.split("_"))]
    return [_ENDING.sub("", word) for word in words if len(word) > 1 and word not in _STOP_WORDS]


class SearchIndex(Generic[Document]):
    """A BM25 index of documents, by the text that `text_of` gives for each."""

    def __init__(self, documents: Iterable[Document], text_of: Callable[[Document], str]) -> None:
        self._documents = list(documents)
        self._counts = [Counter(terms(text_of(document))) for document in self._documents]
        having = Counter(term for counts in self._counts for term in counts)
        # Unlike the usual weights, these stay positive in a small collection.
        self._weights = {term: math.log((len(self._counts) + 1) / n) for term, n in having.items()}
        self._total_length = sum(counts.total() for counts in self._counts)

    def search(
        self, *queries: str, limit: int, where: Callable[[Document], bool] = lambda document: True
    ) -> list[Document]:
        """Return the best matches among the documents that `where` admits, or none.

        Each query has one vote, shared among its matches, so that a long one can't drown a short one.
        """
        votes: dict[int, float] = defaultdict(float)
        for query in queries:
            scores = {n: score for n, score in self._scores(query).items() if where(self._documents[n])}
            best = max(scores.values(), default=0)
            near = {n: score**2 for n, score in scores.items() if score >= _NEAR_THE_BEST * best}
            for n, weight in near.items():
                votes[n] += weight / sum(near.values())
        return [self._documents[n] for n in sorted(votes, key=lambda n: (-votes[n], n))[:limit]]

    def _scores(self, query: str) -> dict[int, float]:
        wanted = set(terms(query))
        floor = _FLOOR * math.log(len(self._documents) + 1)
        # One word in common with a longer query is chance.
        shared = 1 if len(wanted) <= 2 else 2
        return {
            n: score
            for n, counts in enumerate(self._counts)
            if len(found := wanted & counts.keys()) >= shared
            and (score := self._bm25(counts, found)) >= floor
        }

    def _bm25(self, counts: Counter[str], found: set[str]) -> float:
        damping = _K1 * (1 - _B + _B * counts.total() * len(self._counts) / self._total_length)
        return sum(self._weights[t] * counts[t] * (_K1 + 1) / (counts[t] + damping) for t in sorted(found))
